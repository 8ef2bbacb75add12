#include "bench/worker/kept.h"

#include <stdlib.h>

#include "core/base/alloc.h"

ww_state *ww_kept_take(ww_kept_states *kept, ww_device *device, const ww_benchmark *benchmarks,
                       const json_t *request)
{
    const ww_benchmark *benchmark =
        &benchmarks[json_integer_value(json_object_get(request, "benchmark"))];
    json_t *axes = json_object_get(request, "axes");

    for (size_t i = 0; i < kept->count; i++) {
        ww_state *state = kept->at[i];

        if (state->benchmark == benchmark && json_equal(state->axes, axes)) {
            kept->at[i] = kept->at[--kept->count];
            return state;
        }
    }
    return ww_state_new(device, benchmark, axes, json_is_true(json_object_get(request, "hot")));
}

void ww_kept_add(ww_kept_states *kept, ww_state *state)
{
    ww_state_drop_trials(state);
    *WW_PUSH(kept) = state;
}

void ww_kept_free(ww_kept_states *kept)
{
    ww_err ignored; /* no result is left to blame */

    for (size_t i = 0; i < kept->count; i++) {
        ww_state_call(kept->at[i], NULL, kept->at[i]->benchmark->tear_down, &ignored);
        ww_state_free(kept->at[i]);
    }
    free(kept->at);
}
