#include "server/drive/tune/explore.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "core/tune/finals.h"
#include "core/tune/score.h"
#include "server/drive/program/signals.h"
#include "server/drive/variant/macros.h"

enum {
    FIRST_RANDOM_PER_RANGE = 3,
    RANDOM_EVERY = 12,   /* variants, so that the search can leave a local optimum */
    BASELINE_EVERY = 25, /* runs, so that the timings follow a card that warms up */
    BASELINE_RUNS = 3,   /* that count in its moving mean */
    CONTENDER_EVERY = 5, /* runs, while new variants are waiting */
    ENOUGH_RUNS = 3,     /* of one contender */
    KEPT_PROGRAMS = 12,
    SECONDS_PER_LOG_LINE = 15,
};

#define NONE SIZE_MAX

/* Fractions of the budget. */
#define FOR_BASELINE 0.03
#define OVERTIME 0.05 /* for the variants that are built when the search ends */

typedef struct {
    ww_tuner *tuner;
    ww_variants *variants;
    ww_timing *baseline; /* for each state */
    bool resumes;        /* there is progress, which must be read before any variant is chosen */
    bool overlaps;       /* builds go on during a measurement */
    bool exhausted;
    size_t started, building;  /* of the builds */
    size_t runs, baseline_run; /* how many it has made, and had made at the baseline's last */
    double trial_s;            /* what one new variant takes once it is built */
    double logged_s;
    bool has_failed; /* in the background, as `err` says */
    ww_err err;
} explorer;

static double elapsed_s(const explorer *e)
{
    return ww_monotonic_seconds() - e->tuner->began_s;
}

/* Another job's finalists have to be built here. */
static double finals_seconds(const explorer *e, int rounds)
{
    const ww_tuner *t = e->tuner;
    bool is_shared = e->resumes || t->plan->shard.count;

    return rounds * (1 + WW_MAX_FINALISTS) * t->run_s + WW_MAX_FINALISTS * t->check_s +
           (is_shared ? t->build_s : 0);
}

static double seconds_left(const explorer *e)
{
    const ww_tune_plan *plan = e->tuner->plan;

    return plan->budget_s - elapsed_s(e) -
           ww_finals_reserve(finals_seconds(e, plan->rounds),
                             finals_seconds(e, WW_LEAST_FINAL_ROUNDS), plan->budget_s);
}

static bool is_waiting(const explorer *e, size_t index)
{
    return index != WW_PRESENT && e->variants->at[index].outcome == WW_VARIANT_UNTRIED &&
           ww_tuner_is_built(e->tuner, index);
}

static size_t count_waiting(const explorer *e)
{
    size_t count = 0;

    for (size_t i = 0; i < e->variants->count; i++)
        count += is_waiting(e, i);
    return count;
}

static size_t first_waiting(const explorer *e)
{
    for (size_t i = 0; i < e->variants->count; i++)
        if (is_waiting(e, i))
            return i;
    return NONE;
}

static size_t first_random_variants(const ww_tune_plan *plan)
{
    return plan->starts.count ? 0 : FIRST_RANDOM_PER_RANGE * plan->ranges.count;
}

/* The user's starts come first, in whichever shard. NONE if no variant is left. */
static size_t next_to_build(explorer *e)
{
    const ww_tune_plan *plan = e->tuner->plan;
    ww_variants *variants = e->variants;
    size_t count = variants->count;

    for (size_t i = WW_PRESENT + 1; i < count; i++)
        if (variants->at[i].outcome == WW_VARIANT_UNTRIED && !variants->at[i].build.folder)
            return i;
    bool anywhere = count % RANDOM_EVERY == 0 || count <= first_random_variants(plan);

    e->exhausted = e->exhausted || !ww_variants_propose(variants, anywhere);
    return e->exhausted ? NONE : count;
}

/* The queue for the device stays short, since a variant that is chosen later profits from more
 * timings. */
static bool wants_build(const explorer *e, size_t waiting)
{
    const ww_tuner *t = e->tuner;
    double queue_s = (double)(e->building + waiting) * e->trial_s;

    if (e->building >= (size_t)t->plan->jobs || !t->plan->budget_s)
        return false;
    if (!e->baseline) /* without timings, it builds only the variants that are random anyway */
        return !e->resumes &&
               e->started < WW_MAX((size_t)t->plan->jobs, first_random_variants(t->plan));
    if (e->building + waiting == 0 && !ww_variants_tried(e->variants))
        return true; /* even the shortest search tries one */
    return queue_s <= 2 * (t->build_s + e->trial_s) && waiting < 2 * (size_t)t->plan->jobs &&
           fmax(t->build_s, queue_s) + e->trial_s < seconds_left(e);
}

static int start_builds(explorer *e, ww_err *err)
{
    for (size_t index; wants_build(e, count_waiting(e)) && (index = next_to_build(e)) != NONE;) {
        if (ww_tuner_start_build(e->tuner, index, err))
            return -1;
        e->started++;
        e->building += e->variants->at[index].build.pid != 0;
    }
    return 0;
}

static void tend_builds(void *context)
{
    explorer *e = context;

    e->has_failed = e->has_failed || ww_tuner_poll_builds(e->tuner, &e->building, &e->err) ||
                    ((e->overlaps || !e->baseline) && start_builds(e, &e->err));
}

static int tend_now(explorer *e, ww_err *err)
{
    tend_builds(e);
    if (e->has_failed)
        *err = e->err;
    return e->has_failed ? -1 : 0;
}

static int time_baseline(explorer *e, double *levels, ww_err *err)
{
    if (ww_tuner_time(e->tuner, WW_PRESENT, levels, err))
        return -1;
    for (size_t i = 0; i < e->tuner->states.count; i++) {
        e->baseline[i].samples = WW_MIN(e->baseline[i].samples, BASELINE_RUNS);
        ww_timing_add(&e->baseline[i], levels[i], 1);
    }
    e->baseline_run = e->runs;
    return 0;
}

static bool is_alive(const explorer *e, size_t index)
{
    return e->variants->at[index].outcome <= WW_VARIANT_TIMED && !ww_was_interrupted();
}

static int time_variant(explorer *e, size_t index, double *levels, ww_err *err)
{
    bool is_new = e->variants->at[index].outcome == WW_VARIANT_UNTRIED;
    json_t *codes = is_new ? json_array() : NULL;
    double began_s = elapsed_s(e);
    int rc = is_new ? ww_tuner_find_original(e->tuner, index, codes, err) : 0;

    if (!rc && is_alive(e, index))
        rc = ww_tuner_time(e->tuner, index, levels, err);
    if (!rc && is_alive(e, index)) {
        for (size_t i = 0; i < e->tuner->states.count; i++)
            levels[i] -= e->baseline[i].log_ns;
        rc = ww_variants_timed(e->variants, index, levels, codes, err);
        if (is_new)
            e->trial_s += (elapsed_s(e) - began_s - e->trial_s) / 4;
    }
    json_decref(codes);
    return rc;
}

/* Otherwise a variant that is fast because it is wrong would draw the search towards it. */
static int check_leader(explorer *e, ww_err *err)
{
    size_t best;

    while (!ww_was_interrupted() && ww_search_rank(&e->variants->search, &best, 1) &&
           ww_tuner_needs_check(e->tuner, best) && ww_tuner_is_built(e->tuner, best))
        if (ww_tuner_check(e->tuner, best, err))
            return -1;
    return 0;
}

/* Only the leaders keep their programs, each of which can have hundreds of megabytes. */
static void drop_programs(explorer *e)
{
    size_t kept[KEPT_PROGRAMS], count = ww_search_rank(&e->variants->search, kept, KEPT_PROGRAMS);

    for (size_t i = WW_PRESENT + 1; i < e->variants->count; i++) {
        bool is_needed = e->variants->at[i].outcome == WW_VARIANT_UNTRIED;

        for (size_t k = 0; k < count; k++)
            is_needed |= kept[k] == i;
        if (!is_needed)
            ww_build_close(&e->variants->at[i].build);
    }
}

static int take_run(explorer *e, size_t index, ww_err *err)
{
    double *levels = ww_alloc(e->tuner->states.count, sizeof *levels);
    int rc =
        index == WW_PRESENT ? time_baseline(e, levels, err) : time_variant(e, index, levels, err);

    e->runs++;
    free(levels);
    ww_variants_catch_up(e->variants);
    rc = rc ? rc : check_leader(e, err);
    drop_programs(e);
    return rc;
}

static size_t next_contender(const explorer *e)
{
    size_t contenders[WW_MAX_CONTENDERS];
    size_t count = ww_search_contenders(&e->variants->search, ENOUGH_RUNS, contenders);

    for (size_t i = 0; i < count; i++)
        if (ww_tuner_is_built(e->tuner, contenders[i]))
            return contenders[i];
    return NONE;
}

static bool baseline_is_due(const explorer *e)
{
    int runs = e->baseline->samples;

    return !runs || e->runs - e->baseline_run >= BASELINE_EVERY ||
           (runs < BASELINE_RUNS &&
            runs * e->tuner->run_s < FOR_BASELINE * e->tuner->plan->budget_s);
}

static size_t next_to_run(const explorer *e, bool has_time)
{
    size_t contender = has_time ? next_contender(e) : NONE, next = first_waiting(e);

    if (next == NONE || (contender != NONE && e->runs % CONTENDER_EVERY == 0))
        next = contender;
    return next != NONE && baseline_is_due(e) ? WW_PRESENT : next;
}

static void show_progress(explorer *e)
{
    size_t best = WW_PRESENT;

    if (elapsed_s(e) - e->logged_s < SECONDS_PER_LOG_LINE)
        return;
    e->logged_s = elapsed_s(e);
    if (!e->baseline) {
        e->tuner->plan->setting.remarks.say("%.0f s: building the baseline", e->logged_s);
        return;
    }
    ww_search_rank(&e->variants->search, &best, 1);
    char *name = best == WW_PRESENT
                     ? ww_strdup("the baseline")
                     : ww_macros_name(e->variants->at[best].macros, &e->tuner->plan->ranges);

    e->tuner->plan->setting.remarks.say(
        "%.0f s: %zu variants tried, %zu building; the best is %s, at %.3fx", e->logged_s,
        ww_variants_tried(e->variants), e->building, name,
        best == WW_PRESENT ? 1 : exp(-e->variants->search.at[best].score));
    free(name);
}

static void say_how_it_begins(const explorer *e)
{
    const ww_tuner *t = e->tuner;
    void (*say)(const char *, ...) WW_PRINTF(1) = t->plan->setting.remarks.say;
    size_t known = ww_variants_tried(e->variants);
    double finals_s = finals_seconds(e, WW_LEAST_FINAL_ROUNDS);

    say("the baseline has %zu state%s, and takes %.1f s to build and %.1f s to run; %s",
        t->states.count, ww_plural(t->states.count), e->variants->at[WW_PRESENT].build.seconds,
        t->run_s,
        e->overlaps ? "builds go on while it measures" : "builds pause while it measures");
    if (known)
        say("resuming with the %zu variants in '%s'", known, e->variants->progress.folder);
    else if (e->resumes)
        say("'%s' has no variants yet for this baseline and device", e->variants->progress.folder);
    if (t->plan->budget_s && finals_s > t->plan->budget_s / 2.0)
        say("warning: the finals alone take about %.0f s; give a larger --budget, or have the "
            "program measure fewer states or samples",
            finals_s);
}

/* The first variants are built beside the baseline. */
static int begin(explorer *e, ww_err *err)
{
    ww_tuner *t = e->tuner;

    e->resumes = ww_tune_progress_exists(&e->variants->progress);
    if (ww_tuner_start_build(t, WW_PRESENT, err) || tend_now(e, err))
        return -1;
    while (!ww_tuner_is_built(t, WW_PRESENT) && !ww_was_interrupted()) {
        ww_signals_wait();
        show_progress(e);
        if (tend_now(e, err))
            return -1;
    }
    if (ww_was_interrupted() || ww_tuner_survey(t, err))
        return -1;
    e->baseline = ww_alloc(t->states.count, sizeof *e->baseline);
    e->overlaps = t->plan->overlap || t->states.is_gpu;
    e->trial_s = t->run_s;
    ww_variants_catch_up(e->variants);
    say_how_it_begins(e);
    return 0;
}

static void stop_builds(explorer *e)
{
    for (size_t i = 0; i < e->variants->count; i++)
        if (e->variants->at[i].build.pid)
            ww_build_close(&e->variants->at[i].build);
    e->building = 0;
}

/* Sets `is_over` when there is nothing left to do, or no time for it. */
static int step(explorer *e, bool *is_over, ww_err *err)
{
    bool has_tried = ww_variants_count(e->variants, WW_VARIANT_TIMED, WW_VARIANT_DUPLICATE);
    double left_s = has_tried ? seconds_left(e) : INFINITY;

    if (tend_now(e, err))
        return -1;
    if (left_s < 0)
        stop_builds(e);
    size_t next = left_s < -OVERTIME * e->tuner->plan->budget_s ? NONE : next_to_run(e, left_s > 0);

    if (next != NONE && (e->overlaps || !e->building))
        return take_run(e, next, err);
    if (!e->building && start_builds(e, err))
        return -1;
    *is_over = !e->building && (left_s < 0 || !count_waiting(e));
    if (e->building)
        ww_signals_wait();
    return 0;
}

int ww_tune_explore(ww_tuner *tuner, bool *exhausted, ww_err *err)
{
    explorer e = {tuner, &tuner->variants};
    ww_program_setting *setting = &tuner->plan->setting;

    tuner->quiet.meanwhile = setting->meanwhile = tend_builds;
    tuner->quiet.context = setting->context = &e;
    int rc = begin(&e, err);
    for (bool is_over = false; !rc && !is_over && !ww_was_interrupted(); show_progress(&e))
        rc = step(&e, &is_over, err);
    tuner->quiet.meanwhile = setting->meanwhile = NULL;
    stop_builds(&e);
    *exhausted =
        e.exhausted && !ww_variants_count(e.variants, WW_VARIANT_UNTRIED, WW_VARIANT_UNTRIED);
    free(e.baseline);
    return rc;
}
