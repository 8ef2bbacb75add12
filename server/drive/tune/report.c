#include "server/drive/tune/report.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/tune/score.h"
#include "server/drive/variant/macros.h"

static json_t *rounded(double value)
{
    return ww_json_number(round(value * 1e4) / 1e4);
}

static json_t *describe_variant(const ww_tuner *t, size_t index)
{
    json_t *macros = t->variants.at[index].macros;
    char *name = ww_macros_name(macros, &t->plan->ranges);
    json_t *variant = json_pack("{ss sO}", "name", name, "macros", macros);

    free(name);
    return variant;
}

/* The geometric mean of a state's values over the rounds. */
static double mean_value(const ww_tuner *t, const ww_entrant *entrant, size_t state, size_t rounds)
{
    double sum = 0;

    for (size_t round = 0; round < rounds; round++)
        sum += entrant->log_ns.at[round * t->states.count + state];
    return exp((t->states.at[state].better == WW_BETTER_HIGHER ? -sum : sum) / (double)rounds);
}

static json_t *describe_state(const ww_tuner *t, const ww_final *final, const ww_entrant *entrant,
                              size_t index)
{
    json_t *state = json_copy(t->states.at[index].series);
    double baseline = mean_value(t, final->at, index, entrant->rounds);
    double value = mean_value(t, entrant, index, entrant->rounds);
    bool is_rate = t->states.at[index].better == WW_BETTER_HIGHER;

    json_object_update_new(state,
                           json_pack("{so so so}", "baseline", ww_json_number(baseline), "value",
                                     ww_json_number(value), "speedup",
                                     rounded(is_rate ? value / baseline : baseline / value)));
    return state;
}

/* What the search saw, without the penalty of a score. */
static double speedup_in_search(const ww_search *search, size_t index)
{
    return exp(-ww_candidate_gap(&search->at[index], &search->at[WW_PRESENT], search->states));
}

static json_t *describe_finalist(const ww_tuner *t, const ww_final *final,
                                 const ww_entrant *entrant)
{
    static const char *const verdicts[] = {[WW_FINAL_UNMEASURED] = "failed",
                                           [WW_FINAL_NO_GAIN] = "no_gain",
                                           [WW_FINAL_UNSURE] = "unsure",
                                           [WW_FINAL_LOSES_A_STATE] = "loses_a_state",
                                           [WW_FINAL_BETTER] = "better"};
    json_t *finalist = describe_variant(t, entrant->candidate), *states = json_array();

    json_object_set_new(finalist, "verdict", json_string(verdicts[entrant->verdict]));
    json_object_set_new(finalist, "search_speedup",
                        rounded(speedup_in_search(&t->variants.search, entrant->candidate)));
    if (entrant->verdict != WW_FINAL_UNMEASURED) {
        for (size_t i = 0; i < t->states.count; i++)
            json_array_append_new(states, describe_state(t, final, entrant, i));
        json_object_update_new(
            finalist, json_pack("{so so sI sO sO}", "speedup", rounded(exp(-entrant->mean)),
                                "margin", rounded(exp(-entrant->mean) * sinh(entrant->margin)),
                                "rounds", (json_int_t)entrant->rounds, "worst_state",
                                json_array_get(states, entrant->worst_state), "states", states));
    }
    json_decref(states);
    return finalist;
}

static json_t *list_failures(const ww_tuner *t)
{
    json_t *failures = json_array();

    for (size_t i = 0; i < t->variants.count; i++) {
        const ww_variant *variant = &t->variants.at[i];

        if (variant->outcome < WW_VARIANT_BUILD_FAILED)
            continue;
        json_t *failure = describe_variant(t, i);
        json_object_set_new(failure, "outcome",
                            json_string(ww_variant_outcome_names[variant->outcome]));
        json_object_set_new(failure, "message", ww_json_text(variant->message));
        json_array_append_new(failures, failure);
    }
    return failures;
}

static json_t *count_variants(const ww_variants *variants)
{
    json_t *counts = json_object();
    json_int_t own = 0;

    for (size_t i = 0; i < variants->count; i++)
        own += variants->at[i].is_own;
    json_object_set_new(counts, "possible", ww_json_number(ww_space_size(&variants->space)));
    json_object_set_new(counts, "tried", json_integer((json_int_t)ww_variants_tried(variants)));
    json_object_set_new(counts, "tried_here", json_integer(own));
    for (ww_variant_outcome outcome = WW_VARIANT_TIMED; outcome < WW_VARIANT_OUTCOMES; outcome++)
        json_object_set_new(
            counts, ww_variant_outcome_names[outcome],
            json_integer((json_int_t)ww_variants_count(variants, outcome, outcome)));
    return counts;
}

json_t *ww_tune_report(const ww_tuner *t, ww_final *final, double search_s, bool exhausted)
{
    static const char *const of_winner[] = {"name", "speedup", "margin", "rounds", "worst_state"};
    const ww_entrant *best = ww_final_judge(&t->variants.search, final);
    json_t *finalists = json_array();

    for (size_t i = 1; i < final->count; i++)
        json_array_append_new(finalists, describe_finalist(t, final, &final->at[i]));
    json_t *winner =
        best == final->at ? NULL : json_array_get(finalists, (size_t)(best - final->at) - 1);
    json_t *report = json_pack("{sO?}", "best", json_object_get(winner, "macros"));

    for (size_t i = 0; i < WW_COUNT(of_winner); i++)
        json_object_set(report, of_winner[i],
                        winner ? json_object_get(winner, of_winner[i]) : json_null());
    json_object_update_new(
        report, json_pack("{sb so so so sb so so so}", "checked", t->plan->check != NULL, "device",
                          ww_json_text(t->states.device), "finalists", finalists, "variants",
                          count_variants(&t->variants), "exhausted", exhausted, "failures",
                          list_failures(t), "search_seconds", rounded(search_s), "seconds",
                          rounded(ww_monotonic_seconds() - t->began_s)));
    return report;
}
