ww_add_tests()
