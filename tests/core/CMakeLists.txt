ww_add_tests(ww_core_tune)
