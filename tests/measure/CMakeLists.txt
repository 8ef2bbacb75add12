# Programs that measure warpwatch itself. They take too long for CTest, and their figures are in
# docs/detection.md.
foreach(name check_scaling false_alarms)
    add_executable(measure.${name} ${name}.c suite.c)
    target_link_libraries(measure.${name} PRIVATE ww_server_cli ww_test_support)
endforeach()
add_executable(measure.detection detection.c planted.c)
target_link_libraries(measure.detection PRIVATE ww_server_cli ww_test_support)
add_executable(measure.sensitivity sensitivity.c)
target_link_libraries(measure.sensitivity PRIVATE ww_server_judge_detect ww_test_support)

# Its figures are in docs/performance.md.
add_executable(measure.scale scale.c fleet.c probe.c)
target_link_libraries(measure.scale PRIVATE ww_server_cli ww_test_support)

# Its figures are in docs/reference/ab.md.
add_executable(measure.ab_errors ab_errors.c)
target_link_libraries(measure.ab_errors PRIVATE ww_server_cli ww_test_support)
