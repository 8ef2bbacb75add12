/* Records what this process launches, whichever library launches it, through CUPTI's callbacks. The
 * harness and the injection library share it. CUPTI slows every call into the driver, so a process
 * that has opened the recorder must not time anything. */
#ifndef WW_CORE_CUDA_RECORDER_H
#define WW_CORE_CUDA_RECORDER_H

#include "core/base/json.h"

/* Hears of cuProfilerStart and cuProfilerStop, and may call the functions below. */
typedef void ww_profiler_listener(bool started);

/* Call it once, before any module is loaded: the code of earlier ones stays unknown. It stays open
 * until the process ends. `listener` may be NULL. An error says why there will be no kernels. */
int ww_recorder_open(ww_profiler_listener *listener, ww_err *err);

/* Begins a new list. */
void ww_recorder_start(void);

/* Returns what all threads have launched since the start, as a result's `kernels`. It is NULL if
 * that is nothing or more than WW_MAX_LAUNCHES, or if the recorder was not started. */
json_t *ww_recorder_stop(void);

/* Returns a `machine_code` object with the kernels that no earlier call has returned. */
json_t *ww_recorder_take_code(void);

/* The CUDA release that compiled the recorded kernels, such as "13.0"; NULL if they do not say. */
const char *ww_recorder_toolkit(void);

#endif
