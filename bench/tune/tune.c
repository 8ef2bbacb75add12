#include "bench/tune/tune.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "bench/sweep/interrupt.h"
#include "bench/tune/finalists.h"
#include "bench/tune/finals.h"
#include "bench/tune/journal.h"
#include "bench/tune/rows.h"
#include "bench/tune/summary.h"
#include "core/alloc.h"
#include "core/file.h"
#include "kernels/runtime/host_device.h"
#include "kernels/runtime/tunings.h"

enum {
    LEAST_BATCH = 6,
    MOST_BATCH = 24,
};

#define MOST_FOR_FINALS 0.4 /* of the budget */
#define SECONDS_PER_LOG_LINE 10

typedef struct {
    const ww_sweep_settings *settings;
    json_t *document;
    char *journal;
    ww_progress progress;
    struct {
        ww_session *at;
        size_t count;
    } sessions; /* one for each model */
    ww_tune_classes classes;
    double logged_s;
    bool warned_of_no_checks;
} tuner;

static double now_s(void)
{
    return (double)ww_host_clock_ns() / 1e9;
}

/* The file's rows as the plan has loaded them, which is first; or else none. */
static int open_document(tuner *t, ww_err *err)
{
    const ww_plan *plan = t->settings->plan;
    const char *path = t->settings->args->tune;
    const ww_policy_type *type = ww_tuned_type(plan, err);

    if (!type || ww_make_parents(path, err) || ww_file_check_writable(path, err))
        return -1;
    t->document = plan->updates_tunings
                      ? json_deep_copy(json_array_get(plan->tunings->documents, 0))
                      : json_pack("{ss, so, s[]}", "format", WW_TUNINGS_FORMAT, "for",
                                  ww_json_text(type->name), "tunings");
    if (!ww_json_is(t->document, "for", type->name))
        return WW_FAIL(err, "'%s' holds tunings for '%s', not for '%s'", path,
                       ww_json_member(t->document, "for"), type->name);
    return 0;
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

static void show_progress(tuner *t, const ww_tune_class *class, double left_s, bool is_first)
{
    bool logs = is_first || now_s() - t->logged_s >= SECONDS_PER_LOG_LINE;
    size_t best = WW_PRESENT;
    ww_buf name = {0};

    ww_class_show(class, &name);
    double speed_up =
        ww_search_rank(&class->search, &best, 1) ? exp(-class->search.at[best].score) : 1;
    ww_progress_status(&t->progress, logs,
                       "class %td/%zu (%s): %zu variants, the best %.3fx, %.0f s left",
                       class - t->classes.at + 1, t->classes.count, name.data,
                       class->search.count - 1, speed_up, fmax(left_s, 0));
    t->logged_s = logs ? now_s() : t->logged_s;
    ww_buf_free(&name);
}

/* What won in a class nearby is often good here too. */
static void borrow_winners(tuner *t, ww_tune_class *class)
{
    for (const ww_tune_class *other = t->classes.at; other < class; other++) {
        const ww_candidate *best = &other->search.at[other->finalists[0]];

        if (other->finalist_count && other->target == class->target &&
            ww_type_size(other->search.problem.type) == ww_type_size(class->search.problem.type) &&
            ww_search_allows(&class->search, best->policy))
            ww_search_add(&class->search, best->policy, -1);
    }
}

/* A batch is compiled in parallel, and the host has nothing to compile. */
static size_t batch_size(const ww_tune_class *class)
{
    int cpus = class->target->info.is_gpu ? ww_usable_cpus() : 0;

    return (size_t)WW_MIN(WW_MAX(cpus + cpus / 2, LEAST_BATCH), MOST_BATCH);
}

static bool can_go_on(const ww_tune_class *class)
{
    return !ww_interrupted() && class->search.at[WW_PRESENT].status == WW_STATUS_OK;
}

/* Until the class has had `allowed_s` in all. The last batch's time is kept for simplifying. */
static int run_batches(tuner *t, ww_race *race, double origin_s, double allowed_s, ww_err *err)
{
    ww_tune_class *class = race->class;
    double batch_s = 0;

    for (int batch = 0;
         can_go_on(class) && (batch < 2 || class->searched_s + 2 * batch_s < allowed_s); batch++) {
        size_t before = class->search.count;
        double start_s = now_s();

        ww_search_propose(&class->search, batch_size(class));
        if (batch && class->search.count == before)
            break;
        if (ww_race_run(race, err))
            return -1;
        batch_s = (batch_s + now_s() - start_s) / (batch ? 2 : 1);
        class->searched_s = now_s() - origin_s;
        if (ww_journal_append(t->journal, class, err))
            return -1;
        show_progress(t, class, allowed_s - class->searched_s, false);
    }
    return 0;
}

static int search_class(tuner *t, ww_session *session, ww_tune_class *class, double allowed_s,
                        ww_err *err)
{
    double origin_s = now_s() - class->searched_s;
    ww_race race;

    show_progress(t, class, allowed_s - class->searched_s, true);
    borrow_winners(t, class);
    if (ww_race_begin(session, class, &race, err))
        return -1;
    if (can_go_on(class) && !race.has_checks && !t->warned_of_no_checks) {
        ww_progress_say(&t->progress,
                        "warning: '%s' expects no output and has no 'check', so a variant that "
                        "does less work may win",
                        class->jobs.at[0]->benchmark->name);
        t->warned_of_no_checks = true;
    }
    if (run_batches(t, &race, origin_s, allowed_s, err) ||
        (can_go_on(class) && ww_race_simplify(&race, err)))
        return -1;
    ww_session_rest(session); /* which frees the class's states */
    class->searched_s = now_s() - origin_s;
    class->is_searched = !ww_interrupted();
    return ww_journal_append(t->journal, class, err);
}

/* Each class gets an even share of what those before it have left. */
static int search_all(tuner *t, double seconds, ww_err *err)
{
    ww_session *session = t->sessions.at;

    for (size_t i = 0; i < t->classes.count && !ww_interrupted(); i++) {
        ww_tune_class *class = &t->classes.at[i];
        double allowed_s = seconds / (double)(t->classes.count - i);

        while (session->target != class->target)
            session++;
        if (!class->is_searched && allowed_s > class->searched_s &&
            search_class(t, session, class, allowed_s, err))
            return -1;
        seconds -= class->searched_s;
        if (class->search.at[WW_PRESENT].status == WW_STATUS_OK)
            ww_choose_finalists(class);
        t->classes.failed_states += class->search.at[WW_PRESENT].status > WW_STATUS_SKIPPED;
    }
    return 0;
}

static int write_outcome(tuner *t, ww_err *err)
{
    const ww_arguments *args = t->settings->args;
    ww_buf text = {0}, summary = {0};
    int rc = 0;

    for (size_t i = 0; i < t->classes.count && !rc; i++)
        rc = ww_rows_update(t->document, &t->classes.at[i], err);
    ww_rows_print(t->document, &text);
    ww_tune_summary(&t->classes, &summary);
    ww_progress_end(&t->progress);
    if (!args->quiet)
        fputs(summary.data, stdout);
    fflush(stdout);
    if (!rc && !(rc = ww_file_write(args->tune, text.data, text.size, err))) {
        unlink(t->journal);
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
    double start_s = now_s();

    if (open_document(t, err) || survey(t, err))
        return -1;
    size_t restored = ww_interrupted() ? 0 : ww_journal_replay(t->journal, &t->classes);
    if (restored)
        ww_progress_say(&t->progress, "Resuming with the %zu variants in '%s'.", restored,
                        t->journal);
    double finals_s = fmin(ww_finals_seconds(args, &t->classes), MOST_FOR_FINALS * args->budget_s);
    /* However long the survey took, the first class is searched. */
    if (search_all(t, fmax(args->budget_s - (now_s() - start_s) - finals_s, 1e-6), err))
        return -1;
    for (size_t i = 0; i < t->sessions.count; i++)
        if (ww_finals_run(&t->sessions.at[i], &t->classes, err))
            return -1;
    if (!ww_interrupted())
        return write_outcome(t, err);
    ww_progress_say(&t->progress, "Interrupted; the same command goes on from here.");
    return 0;
}

int ww_tune(const ww_sweep_settings *settings, bool *failed, ww_err *err)
{
    tuner t = {settings, .journal = ww_format("%s.progress", settings->args->tune),
               .progress = {settings->args->quiet}};
    int rc = tune(&t, err);

    ww_progress_end(&t.progress);
    for (size_t i = 0; i < t.sessions.count; i++)
        ww_session_rest(&t.sessions.at[i]);
    *failed = t.classes.failed_states;
    ww_classes_free(&t.classes);
    free(t.sessions.at);
    free(t.journal);
    json_decref(t.document);
    return rc;
}
