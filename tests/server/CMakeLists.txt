ww_add_tests(ww_server_cli)

if(WW_DASHBOARD AND WW_NODE)
    add_test(NAME web.dashboard COMMAND ${WW_NODE} test/dashboard.test.mjs
        WORKING_DIRECTORY ${PROJECT_SOURCE_DIR}/web)
    set_tests_properties(web.dashboard PROPERTIES LABELS web SKIP_RETURN_CODE 77 TIMEOUT 600
        ENVIRONMENT WW_BIN=${PROJECT_BINARY_DIR}/bin)
endif()
