#include "bench/worker/round.h"

#include "bench/worker/buffers.h"
#include "bench/worker/sampler.h"
#include "bench/worker/trials.h"
#include "core/base/alloc.h"
#include "kernels/runtime/host/host_device.h"

enum {
    /* On one stream, times alternate slowly between two levels about 1 µs apart. */
    SAMPLES_PER_STREAM = 32
};

typedef struct {
    ww_state *state;
    ww_listener listener;
    const json_t *request;
    json_t *ids; /* of the policies that are not skipped */
    bool checks, keeps;
    unsigned char poison;
    ww_err err;
} round_run;

/* A step for one trial; it may set `wrong` when it fails. */
typedef int trial_step(round_run *run, ww_trial *trial, bool *wrong);

static void forget_ids(json_t *ids, const json_t *skipped)
{
    for (size_t i = json_array_size(ids); i-- > 0;)
        for (size_t j = 0; j < json_array_size(skipped); j++)
            if (json_equal(json_array_get(ids, i), json_array_get(skipped, j)))
                json_array_remove(ids, i);
}

/* Reports run->err against these policies. Only a skip lets the round go on. */
static int give_up(round_run *run, json_t *ids, const ww_trial *trial, bool wrong)
{
    bool skip = !wrong && run->err.kind == WW_ERR_UNSUPPORTED;
    ww_status status = skip ? WW_STATUS_SKIPPED : wrong ? WW_STATUS_WRONG : WW_STATUS_CRASHED;

    ww_tell_failure(run->listener, ids, trial, status, &run->err);
    if (ids == run->ids)
        json_array_clear(ids);
    else
        forget_ids(run->ids, ids);
    return skip ? 0 : -1;
}

/* Runs a hook that concerns every policy. */
static int for_all(round_run *run, ww_hook hook, const char *doing)
{
    ww_tell_busy(run->listener, run->ids, doing, 0);
    if (ww_state_call(run->state, NULL, hook, &run->err) ||
        ww_device_synchronize(run->state->device, &run->err))
        return give_up(run, run->ids, NULL, false);
    return 0;
}

static bool is_active(const round_run *run, const ww_trial *trial)
{
    return json_array_size(run->ids) && !trial->is_skipped;
}

static int for_each(round_run *run, trial_step *step)
{
    for (size_t i = 0; i < run->state->trials.count; i++) {
        ww_trial *trial = &run->state->trials.at[i];
        bool wrong = false;

        if (!is_active(run, trial) || !step(run, trial, &wrong))
            continue;
        trial->is_skipped = true;
        if (give_up(run, trial->ids, trial, wrong))
            return -1;
    }
    return 0;
}

static int add_trials(round_run *run)
{
    size_t i;
    json_t *requested;
    int rc = 0;

    json_array_foreach (json_object_get(run->request, "policies"), i, requested) {
        if (!rc && ww_trials_add(run->state, requested, &run->err)) {
            json_t *ids = json_pack("[O]", json_object_get(requested, "id"));

            rc = give_up(run, ids, NULL, false);
            json_decref(ids);
        }
    }
    return rc;
}

static int prepare(round_run *run, ww_trial *trial, bool *wrong)
{
    const ww_bench_policy *row = trial->row;
    ww_hook hook = row->launch ? row->prepare : run->state->benchmark->prepare;

    (void)wrong;
    ww_tell_busy(run->listener, trial->ids, "preparing", 0);
    if (ww_state_call(run->state, trial, hook, &run->err))
        return -1;
    trial->is_prepared = true;
    return ww_device_synchronize(run->state->device, &run->err);
}

static int prepare_all(round_run *run)
{
    ww_device *device = run->state->device;

    device->defers_loading = true;
    int rc = for_each(run, prepare);
    device->defers_loading = false;
    if (!rc) {
        ww_tell_busy(run->listener, run->ids, "compiling", 0);
        ww_device_load_pending(device);
    }
    return rc;
}

/* Untimed and never gated, so whatever loads lazily does so here. It also shows which kernels the
 * policy launches, and so what its code is. */
static int launch_once(round_run *run, ww_trial *trial, bool *wrong)
{
    ww_device *device = run->state->device;
    ww_hash launched = {0};
    char text[WW_HASH_TEXT_SIZE];

    (void)wrong;
    ww_tell_busy(run->listener, trial->ids, "launching", 1);
    if (ww_state_reset(run->state, trial, &run->err))
        return -1;
    double start_s = ww_host_clock_s();
    device->launch_hash = &launched;
    int rc = ww_state_launch(run->state, trial, &run->err);
    device->launch_hash = NULL;
    if (launched.state && !trial->code_hash) {
        ww_hash_text(&launched, text);
        trial->code_hash = ww_strdup(text);
    }
    rc = rc ? -1 : ww_device_synchronize(device, &run->err);
    trial->launch_s = ww_host_clock_s() - start_s;
    return rc;
}

/* The first launch may also tune or initialise, as those of Triton and cuBLAS do. */
static int record(round_run *run, ww_trial *trial, bool *wrong)
{
    if (launch_once(run, trial, wrong))
        return -1;
    ww_tell_busy(run->listener, trial->ids, "launching", 1);
    return ww_record_launch(run->state, trial, &run->err);
}

static int check(round_run *run, ww_trial *trial, bool *wrong)
{
    ww_state *state = run->state;
    ww_hook hook = trial->row->role == WW_ROLE_CEILING ? NULL : state->benchmark->check;

    if (ww_buffers_poison(state, trial, run->poison, &run->err) || launch_once(run, trial, wrong))
        return -1;
    ww_tell_busy(run->listener, trial->ids, "checking", 0);
    if (ww_buffers_verify(state, trial, &run->poison, wrong, &run->err) || *wrong)
        return -1;
    if (!ww_state_call(state, trial, hook, &run->err))
        return 0;
    *wrong = run->err.kind != WW_ERR_UNSUPPORTED && !*state->misuse.message;
    return -1;
}

static int take_burst(round_run *run, ww_trial *trial, bool *wrong)
{
    ww_state *state = run->state;

    if (trial->stop_reason)
        return 0;
    ww_tell_busy(run->listener, trial->ids, "launching",
                 state->hot ? state->method.batch_size + 1 : 1);
    if (ww_sample_burst(state, trial, &run->err))
        return -1;
    /* Checks the guards now, while a stray write can still be attributed to this policy. */
    return run->checks && (ww_buffers_verify(state, trial, NULL, wrong, &run->err) || *wrong) ? -1
                                                                                              : 0;
}

static size_t unfinished_trials(const round_run *run)
{
    size_t count = 0;

    for (size_t i = 0; i < run->state->trials.count; i++)
        count += is_active(run, &run->state->trials.at[i]) && !run->state->trials.at[i].stop_reason;
    return count;
}

static int sample(round_run *run)
{
    size_t on_stream = SAMPLES_PER_STREAM;

    if (unfinished_trials(run) && ww_warm_up_timer(run->state, &run->err))
        return give_up(run, run->ids, NULL, false);
    for (size_t active; (active = unfinished_trials(run));
         on_stream += active * WW_SAMPLES_PER_BURST) {
        if (on_stream >= SAMPLES_PER_STREAM) {
            if (ww_device_renew_stream(run->state->device, &run->err))
                return give_up(run, run->ids, NULL, false);
            on_stream = 0;
        }
        if (for_each(run, take_burst))
            return -1;
    }
    return 0;
}

static int remember_inputs(ww_state *state, void *data, ww_err *err)
{
    (void)data;
    return ww_buffers_remember_inputs(state, err);
}

/* A policy is checked before and after sampling, since it may go wrong only after running for a
 * while. The two checks use different poison bytes, since the right value may equal one of them. */
static int check_and_sample(round_run *run)
{
    if (unfinished_trials(run) && !run->state->has_reference) {
        if (for_all(run, run->state->benchmark->reference, "computing the reference") ||
            for_all(run, remember_inputs, "copying the inputs"))
            return -1;
        run->state->has_reference = json_array_size(run->ids);
    }
    run->poison = 0xa5;
    if (for_each(run, check) || sample(run))
        return -1;
    run->poison = 0x5a;
    return for_each(run, check);
}

static int measure(round_run *run)
{
    if (add_trials(run) || prepare_all(run))
        return -1;
    if (json_is_true(json_object_get(run->request, "profile")))
        return for_each(run, launch_once);
    if (json_is_true(json_object_get(run->request, "record")))
        return for_each(run, record);
    if (run->checks)
        return check_and_sample(run);
    return for_each(run, launch_once) ? -1 : sample(run);
}

static int tear_down(round_run *run)
{
    for (size_t i = 0; i < run->state->trials.count; i++) {
        ww_trial *trial = &run->state->trials.at[i];
        ww_hook hook = trial->row->launch ? trial->row->release : run->state->benchmark->release;

        if (!trial->is_prepared)
            continue;
        ww_tell_busy(run->listener, trial->ids, "releasing", 0);
        if (ww_state_call(run->state, trial, hook, &run->err) &&
            give_up(run, trial->ids, trial, false))
            return -1;
    }
    return run->keeps ? 0 : for_all(run, run->state->benchmark->tear_down, "tearing down");
}

static int set_up_and_measure(round_run *run)
{
    ww_state *state = run->state;

    if (ww_method_from_json(json_object_get(run->request, "method"), &state->method, &run->err))
        return give_up(run, run->ids, NULL, false);
    if (!state->is_set_up && for_all(run, state->benchmark->set_up, "setting up"))
        return -1;
    if (!json_array_size(run->ids)) /* it was skipped */
        return 0;
    state->is_set_up = true;
    if (measure(run) || tear_down(run))
        return -1;
    for (size_t i = 0; i < state->trials.count && json_array_size(run->ids); i++)
        if (!state->trials.at[i].is_skipped)
            ww_tell_samples(run->listener, state, &state->trials.at[i]);
    return 0;
}

int ww_run_round(ww_device *device, const ww_benchmark *benchmarks, const json_t *request,
                 ww_kept_states *kept, ww_listener listener)
{
    round_run run = {
        .state = ww_kept_take(kept, device, benchmarks, request),
        .listener = listener,
        .request = request,
        .ids = json_array(),
        .checks = json_is_true(json_object_get(request, "check")),
        .keeps = json_is_true(json_object_get(request, "keep")),
    };
    size_t i;
    json_t *requested;

    json_array_foreach (json_object_get(request, "policies"), i, requested)
        json_array_append(run.ids, json_object_get(requested, "id"));
    device->keeps_streams |= run.state->benchmark->keeps_streams;
    int rc = set_up_and_measure(&run);
    json_t *done = ww_done_event(run.state);
    if (!rc && run.keeps && run.state->is_set_up)
        ww_kept_add(kept, run.state);
    else
        ww_state_free(run.state); /* before "done", while a crash in it can still be blamed */
    if (!rc)
        listener.send(listener.context, json_incref(done));
    json_decref(done);
    json_decref(run.ids);
    return rc;
}
