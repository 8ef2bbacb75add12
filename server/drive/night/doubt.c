#include "server/drive/night/doubt.h"

#include <stdlib.h>

#include "core/run/rename.h"
#include "server/judge/reports/report.h"
#include "server/judge/reports/words.h"

/* `doubts` is a set by the series' names, since a series may be in two lists of a report. */
static void add_doubt(json_t *series, json_t *doubts)
{
    char *name = ww_series_name(series);

    json_object_set(doubts, name, series);
    free(name);
}

/* A program that gives one value a run leaves the noise of a young series unknown, and a rerun
 * shows it. Where nothing at all was judged, anything that lacks data is worth a try. */
static json_t *list_doubts(const json_t *report)
{
    json_t *doubts = json_object(), *entry;
    bool try_all = !json_array_size(json_object_get(report, "in_doubt")) &&
                   ww_json_is(report, "outcome", WW_OUTCOME_NOTHING);
    size_t i;

    json_array_foreach (json_object_get(report, "in_doubt"), i, entry)
        add_doubt(entry, doubts);
    json_array_foreach (json_object_get(report, "not_judged"), i, entry)
        if (ww_starts_with(ww_json_member(entry, "reason"),
                           try_all ? "not enough data" : WW_NOISE_UNKNOWN) &&
            !ww_json_is(entry, "reason", WW_NO_BASE))
            add_doubt(entry, doubts);
    return doubts;
}

/* Notes under `name` that the program has the state `own`, which the renames turn into `now`.
 * `owners` maps the name to {benchmark, axes}, and `axes` maps each axis to the program's own name
 * for it. Renamed axes keep their order, and one that a rename added comes last and maps to null.
 */
static void add_owner(const char *name, json_t *own, json_t *now, json_t *owners)
{
    json_t *own_axes = json_object_get(own, "axes"), *value;
    void *at = json_object_iter(own_axes);
    const char *axis;

    if (!json_object_get(owners, name))
        json_object_set_new(
            owners, name,
            json_pack("{sOs{}}", "benchmark", json_object_get(own, "benchmark"), "axes"));
    json_object_foreach (json_object_get(now, "axes"), axis, value) {
        json_object_set_new(json_object_get(json_object_get(owners, name), "axes"), axis,
                            at ? json_string(json_object_iter_key(at)) : json_null());
        at = json_object_iter_next(own_axes, at);
    }
}

/* A report has a benchmark under its name after the renames, with or without its program's. */
static void add_owners(const ww_run *run, const json_t *renames, json_t *owners)
{
    const char *program = ww_run_program(run);

    for (size_t i = 0; i < run->results.count; i++) {
        const ww_result *result = &run->results.at[i];
        json_t *own = json_pack("{sssO}", "benchmark", result->benchmark, "axes", result->axes);
        json_t *now = ww_renamed_state(renames, own, program);
        const char *plain = ww_json_member(now, "benchmark");
        char *qualified = ww_format(
            "%s/%s", program ? ww_renamed(renames, WW_RENAME_PROGRAM, program) : "", plain);

        add_owner(plain, own, now, owners);
        add_owner(qualified, own, now, owners);
        free(qualified);
        json_decref(now);
        json_decref(own);
    }
}

static json_t *as_its_owner_names(json_t *series, const json_t *owner)
{
    json_t *named = json_copy(series), *axes = json_object(), *value;
    const char *axis;

    json_object_foreach (json_object_get(series, "axes"), axis, value) {
        const json_t *own = json_object_get(json_object_get(owner, "axes"), axis);

        if (!json_is_null(own))
            json_object_set(axes, own ? json_string_value(own) : axis, value);
    }
    json_object_set(named, "benchmark", json_object_get(owner, "benchmark"));
    json_object_set_new(named, "axes", axes);
    return named;
}

json_t *ww_share_out_doubts(const json_t *report, const json_t *renames, const ww_suite *suite,
                            const ww_runs *runs)
{
    json_t *doubts = list_doubts(report), *shares = json_array(), *series;
    const char *name;

    for (size_t program = 0; program < suite->count && json_object_size(doubts); program++) {
        json_t *owners = json_object(), *share = json_array();

        for (const ww_run *run = runs->at; run < runs->at + runs->count; run++)
            if (ww_suite_find_signer(suite, run) == program)
                add_owners(run, renames, owners);
        json_object_foreach (doubts, name, series) {
            const json_t *owner = json_object_get(owners, ww_json_member(series, "benchmark"));

            if (owner)
                json_array_append_new(share, as_its_owner_names(series, owner));
        }
        json_array_append_new(shares, share);
        json_decref(owners);
    }
    json_decref(doubts);
    return shares;
}
