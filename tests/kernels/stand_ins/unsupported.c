/* Every driver function that driver.c does not define fails as CUDA_ERROR_NOT_SUPPORTED. */
#include "core/cuda/cuda_driver.h"

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define UNSUPPORTED(name, suffix, parameters)                                                      \
    __attribute__((weak)) int name##suffix(void)                                                   \
    {                                                                                              \
        return 801;                                                                                \
    }

WW_CU_FUNCTIONS(UNSUPPORTED)
