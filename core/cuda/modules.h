/* The cubins that a process has loaded, and which of them a launched function comes from.
 *
 * CUPTI hands over each cubin, but not the driver's handle for it, and a kernel's name does not
 * tell either: Triton and NVRTC give every variant the same one. So a cubin is paired with the
 * handle that the call which loaded it returns. The recorder holds its lock around these. */
#ifndef WW_CORE_CUDA_MODULES_H
#define WW_CORE_CUDA_MODULES_H

#include <stdint.h>

#include "core/base/buf.h"

typedef struct ww_module {
    void *context;
    uint32_t id;  /* CUPTI's */
    void *handle; /* the CUmodule; NULL while it is unknown */
    ww_buf cubin;
    struct ww_module *older;
} ww_module;

/* Copies the cubin. */
ww_module *ww_modules_add(ww_module **newest, void *context, uint32_t id, const void *cubin,
                          size_t size);
void ww_modules_remove(ww_module **newest, const void *context, uint32_t id);

/* Appends the code of the kernel `name` of the module `handle`, as ww_cubin_kernel does. A handle
 * that is new is paired with the newest cubin that has such a kernel and no handle yet. NULL if
 * there is none, as for a module that was loaded before the recorder was opened. */
const ww_module *ww_modules_find_kernel(ww_module *newest, void *handle, const char *name,
                                        ww_buf *code, ww_buf *constants);

#endif
