ww_add_tests(ww_rle_cases)
