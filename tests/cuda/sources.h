/* What the tests on the stand-in GPU share. */
#ifndef WW_TESTS_CUDA_SOURCES_H
#define WW_TESTS_CUDA_SOURCES_H

#include <stdlib.h>

#include "core/base/text.h"
#include "kernels/runtime/cuda/nvrtc.h"
#include "tests/support/test.h"

/* Kernels of one name. */
#define SCALE(body) "extern \"C\" __global__ void scale(float *p) { " body " }"
#define SHORT SCALE("*p *= 2;")
#define SHORT_TOO SCALE("*p *= 3;")
#define LONG SCALE("*p = sinf(*p);")

static inline ww_buf compiled(const char *source)
{
    ww_buf cubin = {0};
    ww_err err;

    assert_ok(ww_nvrtc_compile(source, 90, &cubin, &err), &err);
    return cubin;
}

/* Makes the programs that start from now on load the stand-in. A real CUPTI in $CUDA_HOME would
 * come before it, so that toolkit is reached through the loader's path instead. */
static inline int enter_stand_in(void)
{
    const char *home = ww_getenv("CUDA_HOME"), *usual = ww_getenv("LD_LIBRARY_PATH");
    char *path = ww_format(STAND_IN ":%s/lib64:%s/lib:%s", home ? home : STAND_IN,
                           home ? home : STAND_IN, usual ? usual : STAND_IN);
    int rc = setenv("LD_LIBRARY_PATH", path, true) || unsetenv("CUDA_HOME");

    free(path);
    return rc;
}

#endif
