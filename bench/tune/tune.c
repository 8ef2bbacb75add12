#include "bench/tune/tune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "bench/sweep/interrupt.h"
#include "bench/tune/finals.h"
#include "bench/tune/journal.h"
#include "bench/tune/layout.h"
#include "bench/tune/names.h"
#include "bench/tune/rows.h"
#include "bench/tune/simplify.h"
#include "bench/tune/summary.h"
#include "core/base/alloc.h"
#include "core/base/file.h"
#include "kernels/runtime/host/host_device.h"

enum {
    LEAST_BATCH = 6,
    MOST_BATCH = 24,
};

#define SECONDS_PER_LOG_LINE 10

typedef struct {
    const ww_sweep_settings *settings;
    const ww_policy_type *type;
    ww_journal journal;
    ww_progress progress;
    struct {
        ww_session *at;
        size_t count;
    } sessions; /* one for each model */
    ww_tune_classes classes;
    double left_s; /* of the budget */
    double logged_s;
    bool warned_of_no_checks;
} tuner;

static void warn_of_unselected_benchmarks(tuner *t)
{
    const ww_plan *plan = t->settings->plan;

    for (const ww_benchmark *other = plan->benchmarks;
         other < plan->benchmarks + plan->benchmark_count; other++) {
        bool is_missed = other->policy_type == t->type && ww_tuned_row(other);

        for (size_t i = 0; i < plan->jobs.count; i++)
            is_missed &= plan->jobs.at[i].benchmark != other;
        if (is_missed)
            ww_progress_say(
                &t->progress,
                "warning: the tunings also serve '%s', which is not measured; add it with -b",
                other->name);
    }
}

static int begin(tuner *t, ww_err *err)
{
    const char *path = t->settings->args->tune;

    if (!(t->type = ww_tuned_type(t->settings->plan, err)) || ww_make_parents(path, err) ||
        ww_file_check_writable(path, err))
        return -1;
    json_t *document = ww_rows_read(path, t->type, err);
    if (!document)
        return -1;
    json_decref(document);
    warn_of_unselected_benchmarks(t);
    return ww_journal_open(path, &t->journal, err);
}

static int survey(tuner *t, ww_err *err)
{
    const ww_targets *targets = t->settings->targets;
    ww_strings models = {0};
    int rc = 0;

    for (size_t i = 0; i < targets->count && !rc; i++) {
        if (ww_strings_contain(&models, targets->at[i].info.name))
            continue;
        ww_strings_add(&models, targets->at[i].info.name);
        ww_session *session = WW_PUSH(&t->sessions);
        *session = (ww_session){t->settings, &targets->at[i], &t->progress};
        rc = ww_classes_survey(session, &t->classes, err);
        if (targets->count > 1)
            ww_session_rest(session);
    }
    ww_strings_free(&models);
    if (!rc && !t->classes.count && !ww_interrupted())
        return WW_FAIL(err, "nothing to tune: 'default' runs in none of the selected states");
    return rc;
}

static void show_progress(tuner *t, const ww_tune_class *tuned, double left_s, bool is_first)
{
    bool logs = is_first || ww_host_clock_s() - t->logged_s >= SECONDS_PER_LOG_LINE;
    size_t best = WW_PRESENT;
    ww_buf name = {0};

    ww_class_show(tuned, &name);
    double speed_up =
        ww_search_rank(&tuned->search, &best, 1) ? exp(-tuned->search.at[best].score) : 1;
    ww_progress_status(&t->progress, logs,
                       "class %td/%zu (%s): %zu tried, the best %.3fx, %.0f s left",
                       tuned - t->classes.at + 1, t->classes.count, name.data,
                       tuned->search.count - 1, speed_up, fmax(left_s, 0));
    t->logged_s = logs ? ww_host_clock_s() : t->logged_s;
    ww_buf_free(&name);
}

/* The winner of a neighbouring class is often a good candidate here too. */
static void borrow_winners(tuner *t, ww_tune_class *tuned)
{
    for (const ww_tune_class *other = t->classes.at; other < tuned; other++) {
        const ww_candidate *best = &other->search.at[other->finalists.at[0]];

        if (other->finalists.count && other->target == tuned->target &&
            ww_type_size(other->search.problem.type) == ww_type_size(tuned->search.problem.type) &&
            ww_search_allows(&tuned->search, best->policy))
            ww_search_add(&tuned->search, best->policy, -1);
    }
}

/* A batch is compiled in parallel, and the host has nothing to compile. */
static size_t batch_size(const ww_tune_class *tuned)
{
    int cpus = tuned->target->info.is_gpu ? ww_usable_cpus() : 0;

    return (size_t)WW_MIN(WW_MAX(cpus + cpus / 2, LEAST_BATCH), MOST_BATCH);
}

static bool can_go_on(const ww_tune_class *tuned)
{
    return !ww_interrupted() && tuned->search.at[WW_PRESENT].status == WW_STATUS_OK;
}

/* Until the class has had `allowed_s` in all. The last batch's time is kept for simplifying. */
static int run_batches(tuner *t, ww_race *race, double origin_s, double allowed_s, ww_err *err)
{
    ww_tune_class *tuned = race->tuned;
    double batch_s = 0;

    for (int batch = 0;
         can_go_on(tuned) && (batch == 0 || tuned->searched_s + 2 * batch_s < allowed_s); batch++) {
        size_t before = tuned->search.count;
        double start_s = ww_host_clock_s();

        ww_search_propose(&tuned->search, batch_size(tuned));
        if (batch && tuned->search.count == before)
            break;
        if (ww_race_run(race, err))
            return -1;
        batch_s = (batch_s + ww_host_clock_s() - start_s) / (batch ? 2 : 1);
        tuned->searched_s = ww_host_clock_s() - origin_s;
        if (ww_journal_append(&t->journal, tuned, err))
            return -1;
        show_progress(t, tuned, allowed_s - tuned->searched_s, false);
    }
    return 0;
}

static int search_class(tuner *t, ww_session *session, ww_tune_class *tuned, double allowed_s,
                        ww_err *err)
{
    double origin_s = ww_host_clock_s() - tuned->searched_s;
    ww_race race;

    show_progress(t, tuned, allowed_s - tuned->searched_s, true);
    borrow_winners(t, tuned);
    if (ww_race_begin(session, tuned, &race, err))
        return -1;
    tuned->reference_s = ww_host_clock_s() - origin_s - tuned->searched_s;
    if (can_go_on(tuned) && !race.has_checks && !t->warned_of_no_checks) {
        ww_progress_say(&t->progress,
                        "warning: '%s' expects no output and has no 'check', so a variant that "
                        "does less work may win",
                        tuned->jobs.at[0]->benchmark->name);
        t->warned_of_no_checks = true;
    }
    if (run_batches(t, &race, origin_s, allowed_s - tuned->reference_s, err) ||
        (can_go_on(tuned) && ww_race_simplify(&race, err)))
        return -1;
    ww_session_rest(session); /* which frees the class's states */
    tuned->searched_s = ww_host_clock_s() - origin_s;
    tuned->is_searched = !ww_interrupted();
    return ww_journal_append(&t->journal, tuned, err);
}

/* The time that is left for searching this class and the later ones, after reserving the finals. */
static double seconds_to_share(const tuner *t, size_t index, double least_finals_s)
{
    const ww_arguments *args = t->settings->args;
    double finals_s =
        ww_finals_seconds(&t->classes, index, t->classes.count, ww_finals_rounds(args));

    return t->left_s - ww_finals_reserve(finals_s, least_finals_s, args->budget_s);
}

/* Each class gets an equal share of the remaining time. Even the shortest search may exceed that
 * share, so a search begins only if there is time for it and its finals. The first class is always
 * searched. */
static int search_all(tuner *t, ww_err *err)
{
    ww_session *session = t->sessions.at;
    double shortest_s = 0;

    for (size_t i = 0; i < t->classes.count && !ww_interrupted(); i++) {
        ww_tune_class *tuned = &t->classes.at[i];
        double finals_s = ww_finals_seconds(&t->classes, i, i + 1, WW_LEAST_FINAL_ROUNDS);
        double allowed_s = seconds_to_share(t, i, finals_s) / (double)(t->classes.count - i);
        bool has_time = tuned->searched_s ? allowed_s > tuned->searched_s
                                          : i == 0 || t->left_s > shortest_s + finals_s;

        while (session->target != tuned->target)
            session++;
        if (!tuned->is_searched && has_time) {
            if (search_class(t, session, tuned, allowed_s, err))
                return -1;
            shortest_s = tuned->searched_s > allowed_s ? tuned->searched_s : 0;
        }
        t->left_s -= tuned->searched_s;
        if (tuned->search.at[WW_PRESENT].status == WW_STATUS_OK)
            tuned->finalists = ww_choose_finalists(&tuned->search);
        t->classes.failed_states += tuned->search.at[WW_PRESENT].status > WW_STATUS_SKIPPED;
    }
    return 0;
}

static int run_finals(tuner *t, ww_err *err)
{
    for (size_t i = 0; i < t->sessions.count; i++)
        if (ww_finals_run(&t->sessions.at[i], &t->classes, t->left_s / (double)t->sessions.count,
                          err))
            return -1;
    return 0;
}

static int write_outcome(tuner *t, ww_err *err)
{
    const ww_arguments *args = t->settings->args;
    ww_buf text = {0}, summary = {0};
    json_t *document = ww_rows_read(args->tune, t->type, err); /* it may have been edited since */
    int rc = document ? 0 : -1;

    for (size_t i = 0; i < t->classes.count && !rc; i++)
        rc = ww_rows_update(document, &t->classes.at[i], err);
    ww_rows_print(document, &text);
    json_decref(document);
    ww_tune_summary(&t->classes, &summary);
    ww_progress_end(&t->progress);
    if (!args->quiet)
        fputs(summary.data, stdout);
    fflush(stdout);
    if (!rc && !(rc = ww_file_write(args->tune, text.data, text.size, err))) {
        ww_journal_close(&t->journal, false);
        if (!args->quiet)
            ww_progress_say(&t->progress, "Wrote '%s'; --tunings loads it.", args->tune);
    }
    ww_buf_free(&text);
    ww_buf_free(&summary);
    return rc;
}

static int tune(tuner *t, ww_err *err)
{
    const ww_arguments *args = t->settings->args;
    double start_s = ww_host_clock_s();

    if (begin(t, err) || survey(t, err))
        return -1;
    size_t restored = ww_interrupted() ? 0 : ww_journal_replay(&t->journal, &t->classes);
    if (restored)
        ww_progress_say(&t->progress, "Resuming with the %zu variants in '%s'.", restored,
                        t->journal.path);
    t->left_s = args->budget_s - (ww_host_clock_s() - start_s);
    if (search_all(t, err) || run_finals(t, err))
        return -1;
    if (!ww_interrupted())
        return write_outcome(t, err);
    ww_progress_say(&t->progress, "Interrupted; the same command goes on from here.");
    return 0;
}

int ww_tune(const ww_sweep_settings *settings, bool *failed, ww_err *err)
{
    tuner t = {settings, .progress = {settings->args->quiet}};
    int rc = tune(&t, err);

    ww_progress_end(&t.progress);
    for (size_t i = 0; i < t.sessions.count; i++)
        ww_session_rest(&t.sessions.at[i]);
    *failed = t.classes.failed_states;
    ww_classes_free(&t.classes);
    free(t.sessions.at);
    ww_journal_close(&t.journal, true);
    return rc;
}
