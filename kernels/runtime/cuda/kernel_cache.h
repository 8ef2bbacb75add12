/* Compiled kernels, kept on disk between runs.
 *
 * An entry is named after everything that went into it, so none is ever stale. It appears by an
 * atomic rename and ends with its own checksum, so any number of jobs can share the folder. A cache
 * that is damaged or cannot be written costs only the time to compile. Past $WARPWATCH_CACHE_MB,
 * the entries that were used longest ago are removed. */
#ifndef WW_KERNELS_RUNTIME_CUDA_KERNEL_CACHE_H
#define WW_KERNELS_RUNTIME_CUDA_KERNEL_CACHE_H

#include "kernels/runtime/cuda/nvrtc.h"

/* As ww_nvrtc_compile. */
int ww_cached_cubin(const char *source, int compute_capability, ww_buf *cubin, ww_err *err);

#endif
