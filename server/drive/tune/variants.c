#include "server/drive/tune/variants.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/tune/score.h"

const char *const ww_variant_outcome_names[WW_VARIANT_OUTCOMES] = {
    "untried", "timed",   "duplicate", "build_failed", "skipped",
    "wrong",   "crashed", "timeout",   "check_failed"};

static void follow_search(ww_variants *variants)
{
    while (variants->count < variants->search.count) {
        const int *policy = variants->search.at[variants->count].policy;

        WW_PUSH(variants)->macros = policy ? ww_space_macros(&variants->space, policy) : NULL;
    }
}

void ww_variants_start(ww_variants *variants, const ww_ranges *ranges, ww_shard shard,
                       uint64_t seed)
{
    variants->space = ww_space_of(ranges, shard);
    variants->search = (ww_search){{&variants->space.type}, .algorithms = 1, .seed = seed};
    variants->by_code = json_object();
    ww_search_add(&variants->search, NULL, -1);
    follow_search(variants);
}

void ww_variants_set_states(ww_variants *variants, size_t count)
{
    while (variants->search.states < count)
        ww_search_add_state(&variants->search);
    variants->search.at[WW_PRESENT].score = 0;
    variants->at[WW_PRESENT].outcome = WW_VARIANT_TIMED;
}

int ww_variants_add(ww_variants *variants, const json_t *macros, size_t *index, ww_err *err)
{
    int *policy = ww_alloc(1, variants->space.type.size);
    int rc = ww_space_policy(&variants->space, macros, policy, err);

    if (!rc)
        *index = ww_search_add(&variants->search, policy, -1);
    follow_search(variants);
    free(policy);
    return rc;
}

bool ww_variants_propose(ww_variants *variants, bool anywhere)
{
    size_t before = variants->count;

    if (!anywhere)
        ww_search_propose(&variants->search, 1);
    if (variants->search.count == before)
        ww_search_scatter(&variants->search, 1);
    follow_search(variants);
    return variants->count > before;
}

/* Of the variant under `key`, where null is the baseline. False for one outside today's ranges. */
static bool find(ww_variants *variants, const json_t *event, const char *key, size_t *index)
{
    const json_t *macros = json_object_get(event, key);

    *index = WW_PRESENT;
    return json_is_null(macros) || !ww_variants_add(variants, macros, index, &(ww_err){0});
}

static void apply_timing(ww_variants *variants, size_t index, const json_t *event)
{
    const json_t *differences = json_object_get(event, "differences"), *value;
    ww_candidate *candidate = &variants->search.at[index];
    size_t i;

    if (json_array_size(differences) != variants->search.states)
        return;
    json_array_foreach (differences, i, value)
        ww_timing_add(&candidate->timings[i], json_number_value(value), 1);
    ww_search_score(&variants->search, candidate);
    candidate->is_duplicate = false;
    variants->at[index].outcome = WW_VARIANT_TIMED;
    json_array_foreach (json_object_get(event, "codes"), i, value)
        if (!json_object_get(variants->by_code, json_string_value(value)))
            json_object_set_new(variants->by_code, json_string_value(value),
                                json_integer((json_int_t)index));
}

static void apply_duplicate(ww_variants *variants, size_t index, const json_t *event)
{
    size_t original;

    if (variants->at[index].outcome != WW_VARIANT_UNTRIED ||
        !find(variants, event, "original", &original))
        return;
    variants->at[index].outcome = WW_VARIANT_DUPLICATE;
    variants->at[index].original = original;
    variants->search.at[index].is_duplicate = true;
}

static void apply_failure(ww_variants *variants, size_t index, ww_variant_outcome outcome,
                          const json_t *event)
{
    if (outcome == WW_VARIANT_CHECK_FAILED && !ww_json_is(event, "check", variants->check))
        return;
    variants->at[index].outcome = outcome;
    variants->at[index].message = ww_strdup(ww_json_member(event, "message"));
    variants->search.at[index].status = WW_STATUS_CRASHED;
}

/* A failure stands, whatever follows it. */
static void apply(ww_variants *variants, const json_t *event)
{
    ww_variant_outcome outcome = WW_VARIANT_TIMED;
    size_t index, parent;

    while (outcome < WW_VARIANT_OUTCOMES &&
           !ww_json_is(event, "outcome", ww_variant_outcome_names[outcome]))
        outcome++;
    if (outcome == WW_VARIANT_OUTCOMES || !find(variants, event, "variant", &index) ||
        index == WW_PRESENT || variants->at[index].outcome >= WW_VARIANT_BUILD_FAILED)
        return;
    if (find(variants, event, "parent", &parent) && parent != WW_PRESENT)
        variants->search.at[index].parent = (int)parent;
    if (outcome == WW_VARIANT_TIMED)
        apply_timing(variants, index, event);
    else if (outcome == WW_VARIANT_DUPLICATE)
        apply_duplicate(variants, index, event);
    else
        apply_failure(variants, index, outcome, event);
}

/* A duplicate has its original's score, which shows the search the parameters that do not matter.
 */
static void score_duplicates(ww_variants *variants)
{
    for (size_t i = 0; i < variants->count; i++)
        if (variants->at[i].outcome == WW_VARIANT_DUPLICATE) {
            const ww_candidate *original = &variants->search.at[variants->at[i].original];

            variants->search.at[i].score = original->status == WW_STATUS_OK ? original->score : NAN;
        }
}

/* Takes `details`. */
static int record(ww_variants *variants, size_t index, ww_variant_outcome outcome, json_t *details,
                  ww_err *err)
{
    int parent = variants->search.at[index].parent;
    json_t *event = json_pack("{sO ss sO*}", "variant", variants->at[index].macros, "outcome",
                              ww_variant_outcome_names[outcome], "parent",
                              parent < 0 ? NULL : variants->at[parent].macros);

    json_object_update_new(event, details);
    variants->at[index].is_own |= variants->at[index].outcome == WW_VARIANT_UNTRIED;
    apply(variants, event);
    score_duplicates(variants);
    int rc = ww_tune_progress_append(&variants->progress, event, err);
    json_decref(event);
    return rc;
}

int ww_variants_timed(ww_variants *variants, size_t index, const double *differences, json_t *codes,
                      ww_err *err)
{
    json_t *values = json_array();

    for (size_t i = 0; i < variants->search.states; i++)
        json_array_append_new(values, json_real(differences[i]));
    return record(variants, index, WW_VARIANT_TIMED,
                  json_pack("{so sO*}", "differences", values, "codes", codes), err);
}

int ww_variants_duplicate(ww_variants *variants, size_t index, size_t original, ww_err *err)
{
    return record(variants, index, WW_VARIANT_DUPLICATE,
                  json_pack("{sO?}", "original", variants->at[original].macros), err);
}

int ww_variants_failed(ww_variants *variants, size_t index, ww_variant_outcome outcome,
                       const char *message, ww_err *err)
{
    json_t *details = json_pack("{so}", "message", ww_json_text(message));

    if (outcome == WW_VARIANT_CHECK_FAILED)
        json_object_set_new(details, "check", json_string_nocheck(variants->check));
    return record(variants, index, outcome, details, err);
}

void ww_variants_catch_up(ww_variants *variants)
{
    json_t *events = ww_tune_progress_read(&variants->progress), *event;
    size_t i;

    json_array_foreach (events, i, event)
        apply(variants, event);
    score_duplicates(variants);
    json_decref(events);
}

size_t ww_variants_count(const ww_variants *variants, ww_variant_outcome first,
                         ww_variant_outcome last)
{
    size_t count = 0;

    for (size_t i = WW_PRESENT + 1; i < variants->count; i++)
        count += variants->at[i].outcome >= first && variants->at[i].outcome <= last;
    return count;
}

size_t ww_variants_tried(const ww_variants *variants)
{
    return ww_variants_count(variants, WW_VARIANT_TIMED, WW_VARIANT_CHECK_FAILED);
}

void ww_variants_free(ww_variants *variants)
{
    for (size_t i = 0; i < variants->count; i++) {
        json_decref(variants->at[i].macros);
        free(variants->at[i].message);
        ww_build_close(&variants->at[i].build);
    }
    free(variants->at);
    json_decref(variants->by_code);
    ww_search_free(&variants->search);
    ww_space_free(&variants->space);
}
