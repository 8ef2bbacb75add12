/* Finds NVRTC, CUPTI and the CUDA headers, wherever NVIDIA, conda or a distribution installs them.
 */
#ifndef WW_CORE_CUDA_TOOLKIT_H
#define WW_CORE_CUDA_TOOLKIT_H

#include "core/base/text.h"

/* Opens an NVRTC whose code a driver of that release can load; any will do if the release is 0. The
 * caller frees `warning`, which is set if $CUDA_HOME had to be passed over. Returns the library's
 * handle, or fails as WW_ERR_UNSUPPORTED. */
void *ww_toolkit_open_nvrtc(int driver_release, char **warning, ww_err *err);

/* Likewise for CUPTI. */
void *ww_toolkit_open_cupti(int driver_release, ww_err *err);

/* Adds -I options for the headers that were installed with the library at this path. */
void ww_toolkit_include_options(const char *library, ww_strings *options);

#endif
