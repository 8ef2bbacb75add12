/* How a test program that needs a GPU starts. */
#ifndef WW_TESTS_GPU_GPU_MAIN_H
#define WW_TESTS_GPU_GPU_MAIN_H

#include <stdio.h>

#include <warpwatch/device.h>

#include "tests/support/test.h"

/* Says why not. An argument is a pattern for the tests to run, as a sanitizer needs. */
static inline bool can_test_on_a_gpu(int argc, char **argv)
{
    ww_err why_none;

    if (argc > 1)
        cmocka_set_test_filter(argv[1]);
    if (ww_gpu_count(&why_none))
        return true;
    printf("skipped: %s\n", why_none.message);
    return false;
}

#endif
