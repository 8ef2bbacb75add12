#include "bench/worker/sampler.h"

#include <math.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/cuda/recorder.h"
#include "kernels/runtime/host/host_device.h"

/* Slow work gets shorter bursts, so that the harness hears from the worker regularly. */
#define MAX_BURST_S 0.05

/* The gate gives up in time, since work that synchronises would wait for it forever. */
#define MIN_GATE_S 0.02
#define MAX_GATE_S 2.0

static int misuse(ww_state *state, const char *message, ww_err *err)
{
    ww_err_set(err, WW_ERR_FAILED, "%s", message);
    return ww_state_misused(state, err);
}

static int start_timer(ww_state *state, ww_err *err)
{
    ww_timer_mode mode = {!state->hot, state->gate_s};

    if (state->timer != WW_TIMER_READY)
        return misuse(state, "a launch may start the timer only once, and only if 'timed_by_hand'",
                      err);
    if (state->device->ops->start_timer(state->device, mode, err))
        return -1;
    state->timer = WW_TIMER_RUNNING;
    return 0;
}

int ww_state_start_timer(ww_state *state, ww_err *err)
{
    if (state->timer == WW_TIMER_RECORDING)
        ww_recorder_start();
    return state->timer < WW_TIMER_READY ? 0 : start_timer(state, err);
}

int ww_state_stop_timer(ww_state *state, ww_err *err)
{
    if (state->timer == WW_TIMER_RECORDING && !state->trial->kernels)
        state->trial->kernels = ww_recorder_stop();
    if (state->timer < WW_TIMER_READY)
        return 0;
    if (state->timer != WW_TIMER_RUNNING)
        return misuse(state, "the timer was stopped while it was not running", err);
    state->timer = WW_TIMER_STOPPED;
    return state->device->ops->stop_timer(state->device, err);
}

static bool may_gate(const ww_state *state)
{
    return !state->benchmark->synchronizes && !state->method.no_gate;
}

int ww_warm_up_timer(ww_state *state, ww_err *err)
{
    double ns;

    state->gate_s = may_gate(state) ? MIN_GATE_S : 0;
    state->timer = WW_TIMER_READY;
    int rc = start_timer(state, err) || ww_state_stop_timer(state, err) ||
             state->device->ops->read_timer(state->device, &ns, err);
    state->timer = WW_TIMER_OFF;
    return rc ? -1 : 0;
}

static bool is_timed_by_hand(const ww_state *state, const ww_trial *trial)
{
    return state->benchmark->timed_by_hand && trial->row->launch != ww_copy_ceiling_launch;
}

static int queue_sample(ww_state *state, ww_trial *trial, int launches, ww_err *err)
{
    if (is_timed_by_hand(state, trial)) {
        if (ww_state_launch(state, trial, err))
            return -1;
        if (state->timer != WW_TIMER_STOPPED)
            return WW_FAIL(err, "a launch that is 'timed_by_hand' must start and stop the timer");
        return 0;
    }
    if (start_timer(state, err))
        return -1;
    for (int i = 0; i < launches; i++)
        if (ww_state_launch(state, trial, err))
            return -1;
    return ww_state_stop_timer(state, err);
}

int ww_record_launch(ww_state *state, ww_trial *trial, ww_err *err)
{
    if (ww_state_reset(state, trial, err))
        return -1;
    state->timer = WW_TIMER_RECORDING;
    ww_recorder_start();
    int rc = ww_state_launch(state, trial, err);
    json_t *rest = ww_recorder_stop();

    state->timer = WW_TIMER_OFF;
    if (!trial->kernels)
        trial->kernels = json_incref(rest);
    json_decref(rest);
    return rc ? -1 : ww_device_synchronize(state->device, err);
}

/* `ns` is NAN if the gate gave up before all was queued. */
static int try_sample(ww_state *state, ww_trial *trial, int launches, double gate_s, double *ns,
                      ww_err *err)
{
    ww_err later;

    if (ww_state_reset(state, trial, err))
        return -1;
    state->gate_s = fmin(gate_s, MAX_GATE_S);
    state->timer = WW_TIMER_READY;
    int rc = queue_sample(state, trial, launches, err);
    if (state->timer != WW_TIMER_READY &&
        state->device->ops->read_timer(state->device, ns, rc ? &later : err))
        rc = -1;
    state->timer = WW_TIMER_OFF;
    return rc;
}

/* A launch that outlasts the gate once may have lost the CPU. One that also outlasts a much longer
 * gate is waiting for the GPU, and is timed without a gate from then on. */
static int take_sample(ww_state *state, ww_trial *trial, double *ns, ww_err *err)
{
    int launches = state->hot && !is_timed_by_hand(state, trial) ? state->method.batch_size : 1;
    bool gated = may_gate(state) && !trial->synchronizes;
    double gate_s = gated ? MIN_GATE_S + 3 * launches * trial->launch_s : 0;
    int rc = try_sample(state, trial, launches, gate_s, ns, err);

    if (!rc && isnan(*ns))
        rc = try_sample(state, trial, launches, 5 * gate_s, ns, err);
    if (!rc && isnan(*ns)) {
        trial->synchronizes = true;
        rc = try_sample(state, trial, launches, 0, ns, err);
    }
    *ns = fmax(*ns, 1) / launches;
    return rc;
}

/* Reads the clock after a burst. A clock that the user locked low does not count as throttled. */
static bool is_throttled(ww_state *state, ww_trial *trial)
{
    ww_device *device = state->device;
    ww_clock_reading clock =
        device->ops->read_clock ? device->ops->read_clock(device) : (ww_clock_reading){0};

    if (clock.held_back && 100.0 * clock.sm_mhz < state->method.throttle_percent * clock.max_sm_mhz)
        return true;
    trial->clock_sum_mhz += clock.sm_mhz;
    trial->clock_readings += clock.sm_mhz > 0;
    return false;
}

static void keep_burst(ww_state *state, ww_trial *trial, const double *ns, size_t count)
{
    if (is_throttled(state, trial)) {
        for (size_t i = 0; i < count; i++)
            *WW_PUSH(&trial->throttled) = ns[i];
        usleep((useconds_t)(state->method.throttle_delay_s * 1e6));
        return;
    }
    for (size_t i = 0; i < count && !trial->stop_reason; i++) {
        ww_stopping_add(&trial->samples, &state->method, ns[i]);
        trial->stop_reason = ww_stopping_reason(&trial->samples, &state->method);
    }
}

static size_t burst_length(const ww_method *method, const ww_trial *trial)
{
    size_t target = (size_t)WW_MAX(method->target_samples, method->min_samples);

    if (method->criterion != WW_STOP_SAMPLE_COUNT)
        return WW_SAMPLES_PER_BURST;
    return WW_MIN(WW_SAMPLES_PER_BURST, target - trial->samples.ns.count);
}

static double seconds_since(uint64_t start_ns)
{
    return (double)(ww_host_clock_ns() - start_ns) / 1e9;
}

int ww_sample_burst(ww_state *state, ww_trial *trial, ww_err *err)
{
    double allowed_s = fmin(MAX_BURST_S, state->method.timeout_s - trial->spent_s);
    uint64_t start_ns = ww_host_clock_ns();
    double ns[WW_SAMPLES_PER_BURST] = {0};
    size_t count = 0;

    /* Another policy has had the cache. */
    if (state->hot && (ww_state_reset(state, trial, err) || ww_state_launch(state, trial, err)))
        return -1;
    do {
        if (take_sample(state, trial, &ns[count++], err))
            return -1;
    } while (count < burst_length(&state->method, trial) && seconds_since(start_ns) < allowed_s);
    keep_burst(state, trial, ns, count);
    trial->spent_s += seconds_since(start_ns);
    if (!trial->stop_reason && trial->spent_s >= state->method.timeout_s)
        trial->stop_reason = "timeout";
    return 0;
}
