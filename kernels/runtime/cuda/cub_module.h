/* The optional module that nvcc builds from each algorithm's cub_peer.cu. */
#ifndef WW_KERNELS_RUNTIME_CUDA_CUB_MODULE_H
#define WW_KERNELS_RUNTIME_CUDA_CUB_MODULE_H

#include <warpwatch/device.h>

/* What the module exports for an algorithm. With `scratch_bytes` it only sets that; without, it
 * queues the work. Returns NULL, or CUDA's words for the error, or "" if it is not built for these
 * arguments. */
typedef const char *ww_cub_function(const void *args, size_t *scratch_bytes, void *stream);

/* Calls the export `name`. Fails as WW_ERR_UNSUPPORTED on the host, without the module, and when it
 * was built for another GPU, where CUB would run with that GPU's tunings. */
int ww_cub_call(ww_device *device, const char *name, const void *args, size_t *scratch_bytes,
                ww_err *err);

/* CUB would take NULL as a question, and do nothing. */
static inline int ww_cub_check_scratch(const void *scratch, ww_err *err)
{
    return scratch ? 0 : WW_FAIL(err, "'scratch' is NULL");
}

#endif
