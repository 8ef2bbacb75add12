/* A GPU for tests on machines without one. It compiles the shipped kernel source with the C++
 * compiler, and runs blocks as threads and CUDA threads as fibers. Dispatch treats it as a GPU, so
 * that is tested too. It says nothing about speed. */
#ifndef WW_TESTS_SHIM_SHIM_DEVICE_H
#define WW_TESTS_SHIM_SHIM_DEVICE_H

#include "kernels/runtime/device/device.h"

/* It has the shared memory of that compute capability, and runs one block on each processor. */
ww_device *shim_open(int compute_capability, int processors);

#endif
