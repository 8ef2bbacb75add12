/* One block of a kernel on the calling thread, with a fiber for each CUDA thread. */
#ifndef WW_TESTS_SHIM_FIBERS_H
#define WW_TESTS_SHIM_FIBERS_H

#include <warpwatch/kernel.h>

#include "tests/shim/machine.h"

/* What the blocks of a cluster share. It starts zeroed. */
typedef struct {
    _Atomic(char *) shared[8]; /* NULL before a block starts and after it ends */
    _Atomic unsigned arrivals;
} shim_cluster;

/* The blocks of a cluster must run at the same time. Ends the process on a deadlock or a misused
 * primitive. */
void shim_run_block(shim_kernel *kernel, const ww_launch *launch, unsigned index,
                    shim_cluster *cluster);

#endif
