# An ordinary interpreter cannot load a sanitized library.
if(WW_SANITIZE)
    return()
endif()

file(GLOB files CONFIGURE_DEPENDS test_*.py)
foreach(file IN LISTS files)
    string(REGEX REPLACE ".*/test_(.*)\\.py$" "python.\\1" name ${file})
    add_test(NAME ${name}
        COMMAND sh -c "command -v pytest >/dev/null || exit 77; exec pytest -q \"$0\"" ${file})
    set_tests_properties(${name} PROPERTIES LABELS python SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT CC=${CMAKE_C_COMPILER})
    set_property(TEST ${name} PROPERTY ENVIRONMENT_MODIFICATION
        PYTHONPATH=path_list_prepend:${PROJECT_SOURCE_DIR}/python
        LD_LIBRARY_PATH=path_list_prepend:${PROJECT_BINARY_DIR}/lib
        PATH=path_list_prepend:${PROJECT_BINARY_DIR}/bin)
endforeach()
set_tests_properties(python.gpu PROPERTIES LABELS "python;gpu" SKIP_REGULAR_EXPRESSION "\n[0-9]+ skipped in")

add_test(NAME python.wheel COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_wheel ${PROJECT_SOURCE_DIR})
set_tests_properties(python.wheel PROPERTIES LABELS "python;package" SKIP_RETURN_CODE 77 TIMEOUT 600)
