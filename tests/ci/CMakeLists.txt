# The last two are optional: they skip without nvbench's sample files, and without Slurm.
foreach(story matrix outage pull_request ab comment nvbench gitlab cron real_nvbench slurm)
    add_test(NAME ci.${story} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_examples ${story})
    set_tests_properties(ci.${story} PROPERTIES LABELS ci SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT "WW_BIN=${PROJECT_BINARY_DIR}/bin;WW_SOURCE=${PROJECT_SOURCE_DIR};${sanitizer}")
endforeach()
