/* One block of a kernel on the calling thread, with a fiber for each CUDA thread. */
#ifndef WW_TESTS_SHIM_FIBERS_H
#define WW_TESTS_SHIM_FIBERS_H

#include <warpwatch/kernel.h>

#include "tests/shim/machine.h"

/* Ends the process on a deadlock or a misused primitive. */
void shim_run_block(shim_kernel *kernel, const ww_launch *launch, unsigned index);

#endif
