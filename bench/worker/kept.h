/* States that stay set up between requests, with their reference. A search comes back to the same
 * few states many times, and making them can take longer than all the measuring. */
#ifndef WW_BENCH_WORKER_KEPT_H
#define WW_BENCH_WORKER_KEPT_H

#include "bench/worker/state.h"

typedef struct {
    ww_state **at;
    size_t count;
} ww_kept_states;

/* Takes the request's state out of the list, or makes one that is not yet set up. */
ww_state *ww_kept_take(ww_kept_states *kept, ww_device *device, const ww_benchmark *benchmarks,
                       const json_t *request);

/* Frees its trials and their buffers, and adds it to the list. */
void ww_kept_add(ww_kept_states *kept, ww_state *state);

/* Tears them all down. */
void ww_kept_free(ww_kept_states *kept);

#endif
