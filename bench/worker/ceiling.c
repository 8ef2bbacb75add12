/* The copy ceiling: how long the state's bytes take when they are only moved. */
#include "bench/worker/state.h"

int ww_copy_ceiling_prepare(ww_state *state, void *data, ww_err *err)
{
    ww_trial *trial = state->trial;
    size_t half = state->bytes / 2;

    (void)data;
    if (!half)
        return WW_SKIP(err, "the benchmark declares no bytes");
    if (!(trial->copy_from = ww_state_input(state, "the copy's source", NULL, half, err)) ||
        !(trial->copy_to = ww_state_output(state, "the copy's destination", half, err)))
        return -1;
    return ww_device_fill(state->device, trial->copy_from, 0x6d, half, err);
}

int ww_copy_ceiling_launch(ww_state *state, void *data, ww_err *err)
{
    const ww_trial *trial = state->trial;

    (void)data;
    return state->device->ops->copy(state->device, trial->copy_to, trial->copy_from,
                                    state->bytes / 2, err);
}
