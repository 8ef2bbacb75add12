/* What a worker tells the harness during a round (bench/common/channel.h has the messages). */
#ifndef WW_BENCH_WORKER_EVENTS_H
#define WW_BENCH_WORKER_EVENTS_H

#include "bench/worker/state.h"
#include "core/run/run.h"

typedef struct {
    void (*send)(void *context, json_t *event); /* takes the reference */
    void *context;
} ww_listener;

/* `ids` lists the policies that are concerned. `launches` is how many slow ones may come before the
 * next event, or 0 for another kind of step. */
void ww_tell_busy(ww_listener listener, json_t *ids, const char *doing, int launches);

/* `trial` may be NULL. */
void ww_tell_failure(ww_listener listener, json_t *ids, const ww_trial *trial, ww_status status,
                     const ww_err *err);

void ww_tell_samples(ww_listener listener, const ww_state *state, const ww_trial *trial);

/* To send once the state is gone. */
json_t *ww_done_event(const ww_state *state);

#endif
