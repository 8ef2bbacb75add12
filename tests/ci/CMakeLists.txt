pkg_check_modules(GBENCH REQUIRED IMPORTED_TARGET benchmark)
add_executable(staged-gbench staged_gbench.cpp)
target_link_libraries(staged-gbench PRIVATE PkgConfig::GBENCH Threads::Threads)
add_executable(staged-nvbench staged_nvbench.c)
target_link_libraries(staged-nvbench PRIVATE ww_core_cuda)

# Each function story_NAME in these files is a test. ci.slurm is skipped without Slurm.
foreach(file test_examples test_run test_tune)
    set_property(DIRECTORY APPEND PROPERTY CMAKE_CONFIGURE_DEPENDS ${file})
    file(STRINGS ${file} stories REGEX "^story_")
    list(TRANSFORM stories REPLACE "story_([a-z_]+).*" "\\1")
    foreach(story IN LISTS stories)
        add_test(NAME ci.${story} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/${file} ${story})
        set_tests_properties(ci.${story} PROPERTIES LABELS ci SKIP_RETURN_CODE 77 TIMEOUT 600
            ENVIRONMENT "WW_BIN=${PROJECT_BINARY_DIR}/bin;WW_SOURCE=${PROJECT_SOURCE_DIR};${sanitizer}")
    endforeach()
endforeach()
