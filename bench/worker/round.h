/* One round of one state: set up, prepare, check, sample, tear down. */
#ifndef WW_BENCH_WORKER_ROUND_H
#define WW_BENCH_WORKER_ROUND_H

#include "bench/worker/events.h"
#include "bench/worker/kept.h"

/* Serves one request (bench/common/channel.h). With "profile" in it, each policy is launched once
 * and not timed. Fails once it has reported a fault, after which the process must end. */
int ww_run_round(ww_device *device, const ww_benchmark *benchmarks, const json_t *request,
                 ww_kept_states *kept, ww_listener listener);

#endif
