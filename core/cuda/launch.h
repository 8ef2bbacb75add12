/* One launch as an entry of a result's `kernels`, from what the driver knows of its function. */
#ifndef WW_CORE_CUDA_LAUNCH_H
#define WW_CORE_CUDA_LAUNCH_H

#include "core/base/json.h"
#include "core/cuda/cuda_driver.h"
#include "core/cuda/modules.h"

/* What a process has loaded and launched. */
typedef struct {
    ww_module *modules;
    json_t *machine_code; /* of every kernel that was described, by code_hash */
    char *toolkit;        /* the release that compiled the first of them which says so */
} ww_known_code;

/* Opens the driver for the functions below, and does not initialise it. */
int ww_launch_bind_driver(ww_err *err);

/* The CUmodule of a CUfunction or a CUkernel, and that of a CUlibrary. NULL on failure. */
void *ww_module_of_function(void *function);
void *ww_module_of_library(void *library);

/* `function` is a CUfunction or a CUkernel. A `name` of NULL is asked of the driver. */
json_t *ww_describe_launch(ww_known_code *known, void *function, const char *name,
                           const ww_cu_launch_config *config);

/* Appends the kernels and transfers of a CUgraph, in the order in which they were added to it. */
void ww_describe_graph(ww_known_code *known, void *graph, json_t *launches);

/* The device of the current context: its "index" and its "uuid". */
json_t *ww_describe_current_device(void);

#endif
