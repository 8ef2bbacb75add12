/* Compiles CUDA source with NVRTC. It needs no GPU, and serves several threads. */
#ifndef WW_KERNELS_RUNTIME_CUDA_NVRTC_H
#define WW_KERNELS_RUNTIME_CUDA_NVRTC_H

#include "core/base/buf.h"
#include "core/base/embed.h"
#include "core/base/hash.h"

/* The shipped device code, which any source may include, named by its path in the source tree. */
extern const ww_embedded ww_kernel_sources[];

/* Opens the library on the first call, and returns its version, such as "13.0". Fails as
 * WW_ERR_UNSUPPORTED. */
const char *ww_nvrtc_version(ww_err *err);

/* After that call, why $CUDA_HOME was ignored, or NULL. */
const char *ww_nvrtc_warning(void);

/* Fills the empty `cubin` with machine code for one compute capability. Fails as
 * WW_ERR_UNSUPPORTED if that, or a header that the source uses, needs a newer NVRTC. */
int ww_nvrtc_compile(const char *source, int compute_capability, ww_buf *cubin, ww_err *err);

/* Adds everything that decides the outcome of that call. NVRTC must be open. */
void ww_nvrtc_fingerprint(const char *source, int compute_capability, ww_hash *hash);

#endif
