ww_add_tests(ww_server)
