#include "server/drive/tune/states.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/hash.h"
#include "core/run/kernels.h"
#include "server/judge/reports/words.h"

static int by_key(const void *a, const void *b)
{
    return strcmp(((const ww_tune_state *)a)->key, ((const ww_tune_state *)b)->key);
}

static bool has_default(const ww_run *run)
{
    for (size_t i = 0; i < run->results.count; i++)
        if (!strcmp(run->results.at[i].policy, WW_DEFAULT_POLICY))
            return true;
    return false;
}

static void add_state(const ww_result *result, ww_tune_states *states)
{
    ww_metrics metrics = ww_result_metrics(result);
    const ww_metric *main = metrics.at;
    ww_tune_state state = {0};
    bool is_new = true;

    ww_series_hash(result, state.key);
    for (size_t i = 0; i < states->count; i++)
        is_new &= by_key(&state, &states->at[i]) != 0;
    if (is_new && metrics.count && main->better != WW_BETTER_NONE && main->level.value > 0) {
        state.series = json_pack("{ss sO ss ss*}", "benchmark", result->benchmark, "axes",
                                 result->axes, "metric", main->name, "unit", main->unit);
        state.better = main->better;
        *WW_PUSH(states) = state;
    }
    free(metrics.at);
}

int ww_tune_states_find(const ww_runs *baseline, ww_tune_states *states, ww_err *err)
{
    for (const ww_run *run = baseline->at; run < baseline->at + baseline->count; run++) {
        bool only_default = has_default(run);
        size_t before = states->count;

        for (size_t i = 0; i < run->results.count; i++)
            if (!only_default || !strcmp(run->results.at[i].policy, WW_DEFAULT_POLICY))
                add_state(&run->results.at[i], states);
        if (states->count == before)
            continue;
        states->is_gpu = (!before || states->is_gpu) && ww_same_text(run->device.kind, "gpu");
        if (!before)
            states->device = ww_strdup(run->device.name);
    }
    if (!states->count)
        return WW_FAIL(err, "none of its results has a positive value that is better when lower or "
                            "higher; --unit and --better can say which");
    qsort(states->at, states->count, sizeof *states->at, by_key);
    return 0;
}

/* For each state its first result, or NULL. A program on several cards has more. The caller frees
 * the array. */
static const ww_result **match(const ww_tune_states *states, const ww_runs *runs)
{
    const ww_result **results = ww_alloc(states->count, sizeof(const ww_result *));
    ww_tune_state wanted;

    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++)
        for (size_t i = 0; i < run->results.count; i++) {
            ww_series_hash(&run->results.at[i], wanted.key);
            const ww_tune_state *state =
                bsearch(&wanted, states->at, states->count, sizeof wanted, by_key);

            if (state && !results[state - states->at])
                results[state - states->at] = &run->results.at[i];
        }
    return results;
}

/* Not finite if it has none. */
static double level_of(const ww_tune_state *state, const ww_result *result)
{
    ww_metrics metrics = result ? ww_result_metrics(result) : (ww_metrics){0};
    const char *unit = ww_json_member(state->series, "unit");
    double value = NAN, factor = 1;

    for (size_t i = 0; i < metrics.count; i++)
        if (ww_json_is(state->series, "metric", metrics.at[i].name) &&
            (ww_same_text(metrics.at[i].unit, unit) ||
             (unit && metrics.at[i].unit && ww_unit_factor(metrics.at[i].unit, unit, &factor))))
            value = metrics.at[i].level.value * factor;
    free(metrics.at);
    return state->better == WW_BETTER_HIGHER ? -log(value) : log(value);
}

static ww_status explain(const ww_tune_state *state, const ww_result *result, ww_err *err)
{
    bool has_failed = result && result->status != WW_STATUS_OK;
    const char *why = has_failed ? result->message : "it has no positive value";
    ww_buf axes = {0};

    ww_word_axes(state->series, &axes);
    ww_err_set(err, WW_ERR_FAILED, "%s%s%s: %s", ww_json_member(state->series, "benchmark"),
               axes.size ? " " : "", ww_buf_text(&axes),
               why ? why : ww_status_names[result->status]);
    ww_buf_free(&axes);
    return has_failed ? result->status : WW_STATUS_SKIPPED;
}

ww_status ww_tune_states_read(const ww_tune_states *states, const ww_runs *runs, double *levels,
                              ww_err *err)
{
    const ww_result **results = match(states, runs);
    ww_status status = WW_STATUS_OK;

    for (size_t i = 0; i < states->count && status == WW_STATUS_OK; i++)
        if (!isfinite(levels[i] = level_of(&states->at[i], results[i])))
            status = explain(&states->at[i], results[i], err);
    free(results);
    return status;
}

bool ww_tune_states_fingerprint(const ww_tune_states *states, const ww_runs *runs,
                                char hex[WW_HASH_TEXT_SIZE])
{
    const ww_result **results = match(states, runs);
    bool is_known = true;
    ww_hash hash = {0};

    for (size_t i = 0; i < states->count && is_known; i++)
        if ((is_known = results[i] && ww_kernels_fingerprint(results[i]->kernels, hex)))
            ww_hash_add_text(&hash, hex);
    ww_hash_text(&hash, hex);
    free(results);
    return is_known;
}

void ww_tune_states_free(ww_tune_states *states)
{
    for (size_t i = 0; i < states->count; i++)
        json_decref(states->at[i].series);
    free(states->at);
    free(states->device);
}
