add_library(ww_on_gpu STATIC on_gpu.c)
target_link_libraries(ww_on_gpu PUBLIC ww_kernel_cases)

ww_add_tests(ww_on_gpu ww_harness_runs)
