/* Names the device of results that do not say which GPU they used, such as Google Benchmark's.
 * Otherwise the runners of two GPU models would share their series. */
#ifndef WW_SERVER_DRIVE_NIGHT_DEVICE_H
#define WW_SERVER_DRIVE_NIGHT_DEVICE_H

#include "core/run/run.h"

/* The models of this machine's GPUs, for the caller to free; "" if it has none. */
char *ww_local_gpu_models(void);

/* Whether the run names only a CPU, or nothing. */
bool ww_run_lacks_gpu(const ww_run *run);

/* Adds the models to the device of such a run. */
void ww_run_add_gpu(ww_run *run, const char *models);

#endif
