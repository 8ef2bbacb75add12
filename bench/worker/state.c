/* What hooks can ask of a state, and tell it. */
#include "bench/worker/state.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>

#include "bench/common/tables.h"
#include "bench/worker/buffers.h"
#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "core/run/metric.h"
#include "core/run/run.h"
#include "kernels/runtime/host/host_device.h"

enum {
    HUGE_PAGE_BYTES = 2 << 20
};

void *ww_hook_data(size_t size)
{
    return size ? ww_alloc(1, size) : NULL;
}

ww_state *ww_state_new(ww_device *device, const ww_benchmark *benchmark, json_t *axes, bool hot)
{
    ww_state *state = ww_alloc(1, sizeof *state);

    *state = (ww_state){benchmark,
                        json_incref(axes),
                        hot,
                        .device = device,
                        .data = ww_hook_data(benchmark->data_size),
                        .environment = json_object()};
    for (const ww_axis *axis = benchmark->axes; axis && axis->name && !state->has_type; axis++)
        if (axis->kind == WW_AXIS_TYPE)
            ww_state_set_type(state, ww_state_type(state, axis->name));
    return state;
}

int ww_state_call(ww_state *state, ww_trial *trial, ww_hook hook, ww_err *err)
{
    if (!hook)
        return 0;
    err->kind = WW_ERR_FAILED;
    strcpy(err->message, "the hook failed without saying why"); /* NOLINT: it fits */
    state->trial = trial;
    int rc = hook(state, state->data, err);
    state->trial = NULL;
    while (state->temporaries.count)
        free(state->temporaries.at[--state->temporaries.count]);
    if (*state->misuse.message) {
        *err = state->misuse;
        return -1;
    }
    return rc ? -1 : 0;
}

int ww_state_reset(ww_state *state, ww_trial *trial, ww_err *err)
{
    bool is_ceiling = trial->row->role == WW_ROLE_CEILING;

    return ww_state_call(state, trial, is_ceiling ? NULL : state->benchmark->reset, err);
}

int ww_state_launch(ww_state *state, ww_trial *trial, ww_err *err)
{
    ww_hook own = trial->row->launch;

    return ww_state_call(state, trial, own ? own : state->benchmark->launch, err);
}

/* Also printed at once, since the hook goes on with a made-up value and may crash over it. */
int ww_state_misused(ww_state *state, const ww_err *err)
{
    if (!*state->misuse.message) {
        state->misuse = *err;
        fprintf(stderr, "%s: %s\n", state->benchmark->name, err->message);
    }
    return -1;
}

/* Returns `holds`. */
static bool require(ww_state *state, bool holds, const char *function, const char *rule)
{
    ww_err err;

    if (!holds) {
        ww_err_set(&err, WW_ERR_FAILED, "%s %s", function, rule);
        ww_state_misused(state, &err);
    }
    return holds;
}

static bool in_set_up(ww_state *state, const char *function)
{
    return require(state, !state->is_set_up, function, "belongs in 'set_up'");
}

static bool in_prepare(const ww_state *state)
{
    return state->trial && !state->trial->is_prepared;
}

static bool has_policy(ww_state *state, const char *function)
{
    return require(state, state->trial, function,
                   "needs a policy; call it in 'prepare' or 'launch'");
}

static const char *axis_value(ww_state *state, const char *name, ww_axis_kind kind,
                              const char *none)
{
    const ww_benchmark *benchmark = state->benchmark;
    const ww_axis *axis = ww_axis_named(benchmark, name);
    ww_err err;

    if (axis && (kind == WW_AXIS_STRING || kind == axis->kind ||
                 (kind == WW_AXIS_INT && axis->kind == WW_AXIS_POW2)))
        return ww_json_member(state->axes, name);
    if (axis)
        ww_err_set(&err, WW_ERR_FAILED, "the axis '%s' is of another kind", name);
    else
        ww_find_name("axis", name, benchmark->axes, ww_axis_count(benchmark), sizeof *axis, &err);
    ww_state_misused(state, &err);
    return none;
}

int64_t ww_state_int(ww_state *state, const char *axis)
{
    return strtoll(axis_value(state, axis, WW_AXIS_INT, "1"), NULL, 10);
}

double ww_state_float(ww_state *state, const char *axis)
{
    double value = 1;

    ww_parse_real(axis_value(state, axis, WW_AXIS_FLOAT, "1"), &value);
    return value;
}

const char *ww_state_string(ww_state *state, const char *axis)
{
    return axis_value(state, axis, WW_AXIS_STRING, "");
}

ww_type ww_state_type(ww_state *state, const char *axis)
{
    ww_type type = WW_I8;
    ww_err ignored;

    ww_type_parse(axis_value(state, axis, WW_AXIS_TYPE, "I8"), &type, &ignored);
    return type;
}

ww_device *ww_state_device(const ww_state *state)
{
    return state->device;
}

void *ww_state_stream(const ww_state *state)
{
    return state->device->stream;
}

void ww_state_set_items(ww_state *state, uint64_t items)
{
    if (in_set_up(state, __func__)) {
        state->items = WW_MIN(items, INT64_MAX);
        state->has_items = true;
    }
}

void ww_state_set_bytes(ww_state *state, uint64_t bytes)
{
    bytes = WW_MIN(bytes, INT64_MAX);
    if (in_prepare(state))
        state->trial->bytes = bytes;
    if (in_prepare(state) ? !state->bytes : in_set_up(state, __func__))
        state->bytes = bytes;
}

void ww_state_set_flops(ww_state *state, double flops)
{
    if (!require(state, flops >= 0 && flops < 1e24, __func__, "needs a count from 0 to 1e24"))
        return;
    if (in_prepare(state))
        state->trial->flops = flops;
    if (in_prepare(state) ? !state->flops : in_set_up(state, __func__))
        state->flops = flops;
}

void ww_state_set_type(ww_state *state, ww_type type)
{
    if (in_set_up(state, __func__) &&
        require(state, (unsigned)type < WW_TYPE_COUNT, __func__, "needs a ww_type")) {
        state->type = type;
        state->has_type = true;
    }
}

void ww_state_set_environment(ww_state *state, const char *key, const char *value)
{
    if (value)
        json_object_set_new(state->environment, key, ww_json_text(value));
}

void *ww_state_temporary(ww_state *state, size_t bytes, ww_err *err)
{
    char *memory = ww_host_alloc(bytes, err);
    size_t skipped = -(uintptr_t)memory % HUGE_PAGE_BYTES;

    /* A reference can take gigabytes, and spend most of its time in page faults. */
    if (memory && bytes > skipped + HUGE_PAGE_BYTES)
        madvise(memory + skipped, bytes - skipped, MADV_HUGEPAGE);
    return *WW_PUSH(&state->temporaries) = memory;
}

/* Code that goes by the name would differ between policies that are measured as one. */
const char *ww_state_policy_name(ww_state *state)
{
    if (!has_policy(state, __func__))
        return "";
    require(state, json_array_size(state->trial->ids) == 1, __func__,
            "cannot tell policies with equal fields apart, since they are measured once; go by a "
            "field, or give the policy its own 'launch'");
    return state->trial->name;
}

const void *ww_state_policy(ww_state *state)
{
    return has_policy(state, __func__) ? state->trial->policy : NULL;
}

void *ww_state_policy_data(ww_state *state)
{
    return has_policy(state, __func__) ? state->trial->data : NULL;
}

void ww_state_report(ww_state *state, const char *key, const char *format, ...)
{
    ww_buf text = {0};
    va_list args;

    if (!has_policy(state, __func__))
        return;
    va_start(args, format);
    ww_buf_vprintf(&text, format, args);
    va_end(args);
    json_t *value = json_loads(ww_buf_text(&text), JSON_DECODE_ANY, NULL);
    if (!state->trial->params)
        state->trial->params = json_object();
    json_object_set_new(state->trial->params, key,
                        value ? value : ww_json_text(ww_buf_text(&text)));
    ww_buf_free(&text);
}

void ww_state_report_metric(ww_state *state, const char *name, double value, const char *unit,
                            ww_better better)
{
    json_t **metrics = state->trial ? &state->trial->metrics : &state->metrics;
    ww_err err;

    if (!require(state,
                 name && ww_utf8_valid(name) && isfinite(value) &&
                     (unsigned)better < WW_BETTER_COUNT,
                 __func__, "needs a name, a finite value and a ww_better"))
        return;
    json_t *entry = ww_add_metric(metrics, name, ww_json_number(value), unit ? unit : "", better);

    if (ww_check_metric(name, entry, &err)) {
        ww_err_set(&err, WW_ERR_FAILED, "the metric '%.80s'%s", name, err.message);
        ww_state_misused(state, &err);
    }
}

void ww_state_set_repeats(ww_state *state, unsigned repeats)
{
    if (has_policy(state, __func__))
        state->trial->repeats = repeats;
}

void ww_state_set_code_hash(ww_state *state, const char *hash)
{
    if (has_policy(state, __func__)) {
        free(state->trial->code_hash);
        state->trial->code_hash = ww_strndup(hash, WW_MAX_NAME / 4);
    }
}

static void free_trial(ww_trial *trial)
{
    json_decref(trial->ids);
    json_decref(trial->params);
    json_decref(trial->metrics);
    free(trial->policy);
    free(trial->data);
    free(trial->code_hash);
    json_decref(trial->kernels);
    ww_stopping_free(&trial->samples);
    free(trial->throttled.at);
}

void ww_state_drop_trials(ww_state *state)
{
    ww_buffers_free(state, true);
    while (state->trials.count)
        free_trial(&state->trials.at[--state->trials.count]);
    free(state->trials.at);
    state->trials.at = NULL;
}

void ww_state_free(ww_state *state)
{
    ww_state_drop_trials(state);
    ww_buffers_free(state, false);
    free(state->buffers.at);
    free(state->temporaries.at);
    free(state->data);
    json_decref(state->axes);
    json_decref(state->environment);
    json_decref(state->metrics);
    free(state);
}
