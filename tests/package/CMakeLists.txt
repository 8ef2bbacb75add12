# A sanitized library cannot be linked by an ordinary program.
if(NOT WW_SANITIZE)
    foreach(route find_package pkg_config fetch_content deb)
        add_test(NAME package.${route}
            COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_route ${route} ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
        set_tests_properties(package.${route} PROPERTIES
            LABELS package SKIP_RETURN_CODE 77 TIMEOUT 600 RESOURCE_LOCK install_manifest)
    endforeach()
    add_test(NAME package.interface COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_interface
        ${CMAKE_C_COMPILER} ${PROJECT_SOURCE_DIR}/include $<TARGET_FILE:warpwatch>)
    set_tests_properties(package.interface PROPERTIES LABELS package)
endif()

foreach(script demo quickstart test)
    add_test(NAME package.${script}_help COMMAND ${PROJECT_SOURCE_DIR}/scripts/${script} --help)
    set_tests_properties(package.${script}_help PROPERTIES
        LABELS package PASS_REGULAR_EXPRESSION "^Builds [^\n]+\n[^\n]+\n$" TIMEOUT 60)
endforeach()

foreach(case old_node no_installer conda source)
    add_test(NAME package.${case} COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_installing ${case}
        ${PROJECT_SOURCE_DIR} ${PROJECT_BINARY_DIR})
    set_tests_properties(package.${case} PROPERTIES LABELS package SKIP_RETURN_CODE 77 TIMEOUT 600)
endforeach()
set_tests_properties(package.source PROPERTIES RESOURCE_LOCK install_manifest)

add_test(NAME package.includes COMMAND ${CMAKE_CURRENT_SOURCE_DIR}/test_includes ${PROJECT_SOURCE_DIR})
set_tests_properties(package.includes PROPERTIES LABELS package)
