add_library(ww_rle_cases STATIC rle_cases.c)
target_link_libraries(ww_rle_cases PUBLIC ww_test_support ww_kernels)

ww_add_tests(ww_rle_cases ww_shim)
