add_executable(warpwatch-fixtures fixtures.c gpu_fixtures.c tunable.c)
target_link_libraries(warpwatch-fixtures PRIVATE warpwatch)
target_compile_options(warpwatch-fixtures PRIVATE -Wno-unused-parameter)
set_target_properties(warpwatch-fixtures PROPERTIES RUNTIME_OUTPUT_DIRECTORY ${PROJECT_BINARY_DIR}/bin)

add_library(ww_harness_runs STATIC harness_runs.c)
target_link_libraries(ww_harness_runs PUBLIC ww_test_support)

ww_add_tests(ww_harness_runs ww_bench)
