#include "bench/tune/finals.h"

#include <math.h>
#include <stdlib.h>

#include "bench/sweep/interrupt.h"
#include "bench/tune/batch.h"
#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "kernels/runtime/host/host_device.h"

enum {
    SAMPLES_PER_ROUND = 12
};

#define SECONDS_PER_ROUND 0.05 /* for one policy in one state, at most */

/* Roughly. The host takes long to flush its cache, and a GPU to create a context. */
typedef struct {
    double sample_s, worker_s;
} overheads;

static const overheads on_gpu = {1e-4, 0.4}, on_host = {5e-3, 0.02};

/* One class's batches: one for each state, with the present policy first. */
typedef struct {
    ww_tune_class *tuned;
    ww_batch *batches;
} final;

int ww_finals_rounds(const ww_arguments *args)
{
    return WW_MAX(args->rounds, WW_LEAST_FINAL_ROUNDS);
}

static overheads overheads_of(const ww_tune_class *tuned)
{
    return tuned->target->info.is_gpu ? on_gpu : on_host;
}

static double seconds_per_round(const ww_tune_class *tuned)
{
    double states = (double)tuned->jobs.count;
    double sampling_s =
        SAMPLES_PER_ROUND * (tuned->launch_s + states * overheads_of(tuned).sample_s);

    /* Much of what the survey took was compiling. */
    return tuned->set_up_s / 4 +
           (1 + WW_MAX_FINALISTS) *
               fmin(sampling_s, states * SECONDS_PER_ROUND + 2 * tuned->launch_s);
}

double ww_finals_seconds(const ww_tune_classes *classes, size_t decided, size_t count, int rounds)
{
    double seconds = rounds * overheads_of(classes->at).worker_s;

    for (size_t i = 0; i < count; i++)
        if (i >= decided || classes->at[i].finalists.count)
            seconds += classes->at[i].reference_s + rounds * seconds_per_round(&classes->at[i]);
    return seconds;
}

static double round_log_ns(const ww_result *result, size_t round)
{
    size_t first = 0;

    for (size_t i = 0; i < round; i++)
        first += result->round_sizes.at[i];
    return log(ww_median(result->samples_ns.at + first, result->round_sizes.at[round]));
}

/* The rounds that it has in every state. */
static size_t complete_rounds(const final *f, size_t entry)
{
    size_t rounds = SIZE_MAX;

    for (size_t state = 0; state < f->tuned->jobs.count; state++) {
        const ww_result *result = &f->batches[state].tally.at[entry].result;

        rounds = result->status == WW_STATUS_OK ? WW_MIN(rounds, result->round_sizes.count) : 0;
    }
    return rounds;
}

static void name_winner(const final *f)
{
    ww_tune_class *tuned = f->tuned;
    ww_final entrants = ww_final_start(&tuned->finalists);

    for (size_t i = 0; i < entrants.count; i++)
        for (size_t round = 0, rounds = complete_rounds(f, i); round < rounds; round++)
            for (size_t state = 0; state < tuned->jobs.count; state++)
                *WW_PUSH(&entrants.at[i].log_ns) =
                    round_log_ns(&f->batches[state].tally.at[i].result, round);
    const ww_entrant *best = ww_final_judge(&tuned->search, &entrants);

    tuned->winner = best->candidate;
    if (best->verdict != WW_FINAL_UNMEASURED) {
        tuned->present_ns = exp(best->present_log_ns);
        tuned->winner_ns = exp(best->present_log_ns + best->mean);
    }
    ww_final_free(&entrants);
}

static final start_final(ww_tune_class *tuned, int rounds)
{
    final f = {tuned, ww_alloc(tuned->jobs.count, sizeof *f.batches)};
    size_t indexes[1 + WW_MAX_FINALISTS] = {WW_PRESENT};

    for (size_t i = 0; i < tuned->finalists.count; i++)
        indexes[1 + i] = tuned->finalists.at[i];
    for (size_t state = 0; state < tuned->jobs.count; state++) {
        ww_method method = ww_method_counted(
            &tuned->jobs.at[state]->method, rounds * SAMPLES_PER_ROUND, rounds * SECONDS_PER_ROUND);

        ww_batch_start(tuned, state, &(ww_indexes){indexes, 1 + tuned->finalists.count}, method,
                       &f.batches[state]);
    }
    return f;
}

int ww_finals_run(ww_session *session, ww_tune_classes *classes, double seconds, ww_err *err)
{
    int rounds = ww_finals_rounds(session->settings->args), rc = 0;
    double start_s = ww_host_clock_s();
    struct {
        final *at;
        size_t count;
    } finals = {0};

    session->hung_after_s = 0;
    for (size_t i = 0; i < classes->count; i++)
        if (classes->at[i].target == session->target && classes->at[i].finalists.count)
            *WW_PUSH(&finals) = start_final(&classes->at[i], rounds);
    for (int round = 0; round < rounds && finals.count && !rc && !ww_interrupted(); round++) {
        if (!ww_finals_go_on(round, ww_host_clock_s() - start_s, seconds))
            break;
        ww_progress_status(session->progress, round == 0, "finals: round %d/%d", round + 1, rounds);
        for (size_t i = 0; i < finals.count; i++)
            for (size_t state = 0; state < finals.at[i].tuned->jobs.count && !rc; state++)
                rc = ww_session_measure(session, &finals.at[i].batches[state].tally, rounds, err);
        ww_session_rest(session);
    }
    for (size_t i = 0; i < finals.count; i++) {
        name_winner(&finals.at[i]);
        for (size_t state = 0; state < finals.at[i].tuned->jobs.count; state++)
            ww_batch_free(&finals.at[i].batches[state]);
        free(finals.at[i].batches);
    }
    free(finals.at);
    return rc;
}
