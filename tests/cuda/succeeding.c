/* Every driver function that stand_in.c does not define succeeds, and does nothing. */
#include "core/cuda/cuda_driver.h"

#pragma GCC visibility push(default)
#pragma GCC diagnostic ignored "-Wmissing-prototypes"

#define SUCCEEDING(name, suffix, parameters)                                                       \
    __attribute__((weak)) int name##suffix(void)                                                   \
    {                                                                                              \
        return 0;                                                                                  \
    }

WW_CU_FUNCTIONS(SUCCEEDING)
