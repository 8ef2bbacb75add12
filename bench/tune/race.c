#include "bench/tune/race.h"

#include <math.h>
#include <stdlib.h>

#include "bench/sweep/interrupt.h"
#include "bench/tune/batch.h"
#include "core/base/alloc.h"
#include "core/tune/score.h"

enum {
    ENOUGH_SAMPLES = 64, /* the finals decide among those that are this close */
};

/* How long a candidate is sampled in one state. */
typedef struct {
    int samples;
    double seconds;
} effort;

static const effort screening = {4, 0.02}, closer_look = {16, 0.1};

#define CLEARLY_BEHIND 0.2 /* a difference of log times, so about 20% */
#define LEAST_PATIENCE_S 5
#define PATIENCE_IN_LAUNCHES 100

static void record(ww_candidate *candidate, size_t state, const ww_entry *entry)
{
    const ww_result *result = entry->result.samples_ns.count ? &entry->result : &entry->throttled;
    int samples = (int)result->samples_ns.count;

    candidate->is_unsaved = true;
    candidate->status = entry->result.status;
    if (samples && candidate->status == WW_STATUS_OK)
        ww_timing_add(&candidate->timings[state],
                      log(ww_median(result->samples_ns.at, result->samples_ns.count)), samples);
}

/* Takes those that fail out of the list. */
static int measure(ww_race *race, size_t state, ww_indexes *field, effort spent, ww_err *err)
{
    ww_method method =
        ww_method_counted(&race->tuned->jobs.at[state]->method, spent.samples, spent.seconds);
    size_t kept = 0;
    ww_batch batch;

    ww_batch_start(race->tuned, state, field, method, &batch);
    batch.tally.keeps_state = race->keeps_states;
    int rc = ww_session_measure(race->session, &batch.tally, 1, err);

    race->has_checks |= batch.tally.has_checks;
    for (size_t i = 0; i < field->count && !rc && !ww_interrupted(); i++) {
        record(&race->tuned->search.at[field->at[i]], state, &batch.tally.at[i]);
        if (batch.tally.at[i].result.status == WW_STATUS_OK)
            field->at[kept++] = field->at[i];
    }
    field->count = kept;
    ww_batch_free(&batch);
    return rc;
}

static int measure_everywhere(ww_race *race, ww_indexes *field, ww_err *err)
{
    ww_search *search = &race->tuned->search;

    for (size_t state = 0; state < search->states && field->count; state++)
        if (measure(race, state, field, closer_look, err))
            return -1;
    for (size_t i = 0; i < field->count; i++)
        ww_search_score(search, &search->at[field->at[i]]);
    return 0;
}

int ww_race_begin(ww_session *session, ww_tune_class *tuned, ww_race *race, ww_err *err)
{
    ww_candidate *present = &tuned->search.at[WW_PRESENT];
    size_t index = WW_PRESENT;

    *race = (ww_race){session, tuned, .keeps_states = true};
    session->hung_after_s = 0;
    int rc = measure_everywhere(race, &(ww_indexes){&index, 1}, err);
    if (!rc && present->status == WW_STATUS_SKIPPED) { /* each fitted by itself in the survey */
        ww_session_rest(session);
        race->keeps_states = false;
        rc = measure_everywhere(race, &(ww_indexes){&index, 1}, err);
    }
    session->hung_after_s = fmax(PATIENCE_IN_LAUNCHES * tuned->launch_s, LEAST_PATIENCE_S);
    return rc;
}

/* Those that are clearly behind get their score from the states so far, and no more. */
static void drop_losers(ww_search *search, ww_indexes *field, size_t best, size_t states_so_far)
{
    size_t kept = 0;

    for (size_t i = 0; i < field->count; i++) {
        ww_candidate *candidate = &search->at[field->at[i]];
        double behind = ww_candidate_gap(candidate, &search->at[best], states_so_far);

        if (states_so_far == search->states)
            ww_search_score(search, candidate);
        else if (behind > CLEARLY_BEHIND)
            candidate->score = search->at[best].score + behind;
        else
            field->at[kept++] = field->at[i];
    }
    field->count = kept;
}

static int screen(ww_race *race, ww_err *err)
{
    ww_search *search = &race->tuned->search;
    ww_indexes field = {0};
    size_t best = WW_PRESENT;
    int rc = 0;

    ww_search_rank(search, &best, 1);
    for (size_t i = 0; i < search->count; i++)
        if (search->at[i].status == WW_STATUS_OK && isnan(search->at[i].score))
            *WW_PUSH(&field) = i;
    for (size_t state = 0; field.count && !rc; state++) {
        rc = measure(race, state, &field, screening, err);
        drop_losers(search, &field, best, state + 1);
    }
    free(field.at);
    return rc;
}

int ww_race_run(ww_race *race, ww_err *err)
{
    size_t contenders[WW_MAX_CONTENDERS];

    if (screen(race, err))
        return -1;
    size_t count = ww_search_contenders(&race->tuned->search, ENOUGH_SAMPLES, contenders);
    return measure_everywhere(race, &(ww_indexes){contenders, count}, err);
}
