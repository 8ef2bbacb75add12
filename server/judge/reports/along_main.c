/* Judges a commit of main by the results up to it. Every regression that is open then counts. A
 * change is new if the detector finds it with the commit's results, and did not without them. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/analysis/gaps.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/reports/builder.h"

typedef struct {
    ww_builder *builder;
    const ww_sides *sides;
    ww_selection selection;
    int64_t position;
    bool is_tip; /* no later commit was measured, so the stored changes are this commit's */
} judging;

/* Whether `old` is still found as another of the changes `now`. Then `change` is a second step
 * close to it, and not the same one. */
static bool is_found_separately(const ww_change *old, const ww_change *change,
                                const ww_changes *now)
{
    for (size_t i = 0; i < now->count; i++)
        if (&now->at[i] != change && now->at[i].kind == old->kind && now->at[i].tail == old->tail &&
            now->at[i].run == old->run)
            return true;
    return false;
}

/* A confirmed change is not new if it was confirmed before, nor a provisional one if it was listed.
 */
static bool was_reported(const ww_trend *trend, const ww_change *change, const ww_changes *earlier,
                         const ww_changes *now)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const ww_change *old = &earlier->at[i];

        if (!old->fixed_run && (old->confirmed || !change->confirmed) &&
            ww_is_same_change(trend, old, change) && !is_found_separately(old, change, now))
            return true;
    }
    return false;
}

static bool is_new(const ww_trend *trend, ww_window window, const ww_change *change,
                   const ww_changes *now)
{
    int64_t began = trend->selection->places[change->gradual ? change->previous_run : change->run];
    size_t oldest = WW_MIN(ww_trend_find(trend, began) + 1, trend->commits.count - 1);
    bool reported =
        trend->selection->places[change->run] < trend->commits.at[window.boundary].place;

    for (size_t end = trend->commits.count - 1; end >= oldest && end > window.start && !reported;
         end--) {
        ww_changes earlier = {0};

        ww_examine(trend, window.start, end, &earlier);
        reported = was_reported(trend, change, &earlier, now);
        free(earlier.at);
    }
    return !reported;
}

/* A series without a new change is called the same only if its results could have shown one. */
static int report_unchanged(ww_builder *builder, const ww_trend *trend, ww_window window,
                            size_t previous, json_t *names, ww_err *err)
{
    size_t newest = trend->commits.count - 1;
    double before = ww_measurement_value(ww_trend_newest(trend, previous));
    double after = ww_measurement_value(ww_trend_newest(trend, newest));
    bool doubtful = !ww_trend_shows_noise(trend, window.start);
    ww_change step;

    for (size_t i = 0; i < trend->commits.at[newest].count; i++) {
        double value = ww_measurement_value(&trend->commits.at[newest].results[i]);

        doubtful |= fabs(ww_relative_change(before, value)) >= WW_LARGE_DIFFERENCE;
    }
    if (doubtful && ww_examine_ends(trend, window.start, newest, &step) == WW_VERDICT_UNKNOWN)
        return ww_report_unclear(builder, trend, window.start, newest, names, &step, err);
    ww_report_judged(builder, names, WW_SAME, before, after);
    return 0;
}

/* `raised` is the series' newest new step or failure, or NULL. */
static int report_verdict(const judging *job, const ww_study *study, json_t *names,
                          const ww_change *raised, ww_err *err)
{
    const ww_trend *trend = &study->trend;
    size_t newest = ww_trend_find(trend, job->position), previous = newest;

    if (raised) {
        ww_report_judged(job->builder, names, ww_verdict_of(raised), raised->before, raised->after);
        return 0;
    }
    if (newest == trend->commits.count || !ww_trend_is_ok(trend, newest))
        return ww_report_untimed(job->builder, trend, names, job->sides, err);
    while (previous && !ww_trend_is_ok(trend, previous - 1))
        previous--;
    if (previous)
        return report_unchanged(job->builder, trend, study->window, previous - 1, names, err);
    ww_report_not_judged(job->builder, names, WW_NO_BASE);
    return 0;
}

/* Whether a change of an earlier commit still needs attention. */
static bool is_still_open(const judging *job, const ww_trend *trend, const ww_change *change,
                          bool measured)
{
    const ww_fail_on *fail_on = &job->builder->fail_on;

    return change->worse && !change->triaged &&
           ww_role_can_fail(ww_trend_newest(trend, trend->commits.count - 1)->role) &&
           (change->kind != WW_CHANGE_OUTPACED || fail_on->outpaced) &&
           (change->confirmed || measured);
}

static int report_changes(const judging *job, const ww_study *study, json_t *names,
                          const ww_change **raised, ww_err *err)
{
    const ww_trend *trend = &study->trend;
    const ww_changes *now = &study->current;
    bool measured = ww_trend_find(trend, job->position) < trend->commits.count;
    int rc = 0;

    for (const ww_change *change = now->at; change < now->at + now->count && !rc; change++) {
        if (change->fixed_run)
            continue;
        if (measured && is_new(trend, study->window, change, now)) {
            rc = ww_report_change(job->builder, trend, names, change, err);
            if (change->kind == WW_CHANGE_FAILURE || change->kind == WW_CHANGE_STEP)
                *raised = change;
        } else if (is_still_open(job, trend, change, measured)) {
            rc = ww_report_older_change(job->builder, trend, names, change, err);
        }
    }
    return rc;
}

static int find_current_changes(const judging *job, ww_study *study, ww_err *err)
{
    if (!job->is_tip && ww_study_changes(job->builder->db, study, err))
        return -1;
    for (size_t i = 0; job->is_tip && i < study->stored.count; i++)
        if (!study->stored.at[i].withdrawn)
            *WW_PUSH(&study->current) = study->stored.at[i];
    ww_sort_changes(&job->builder->history, &study->current);
    return 0;
}

/* A series that neither this commit nor the one before measured gets no verdict of its own. */
static int judge_series(judging *job, int64_t series, bool needs_verdict, ww_err *err)
{
    ww_db *db = job->builder->db;
    json_t *names = ww_db_describe_series(db, series, err);
    const ww_change *raised = NULL;
    ww_study study = {0};
    bool failed = !names ||
                  ww_study_series(db, &job->selection, series, job->position + 1, &study, err) ||
                  find_current_changes(job, &study, err) ||
                  report_changes(job, &study, names, &raised, err) ||
                  (needs_verdict && report_verdict(job, &study, names, raised, err));

    ww_study_free(&study);
    json_decref(names);
    return failed ? -1 : 0;
}

/* Whether the job ran the program that made `run`, on its device and under its labels. */
static int answers_for(const judging *job, int64_t run, bool *answers, ww_err *err)
{
    const ww_stored_run *runs = job->builder->history.runs;

    *answers = false;
    for (size_t i = 0; i < job->sides->runs.count && !*answers; i++) {
        const ww_stored_run *own = &runs[job->sides->runs.at[i]];

        *answers = ww_same_job(own, &runs[run]) && own->program == runs[run].program;
    }
    if (!*answers || runs[run].program)
        return 0;
    return ww_db_shares_series(job->builder->db, run, runs[job->sides->runs.at[0]].commit, answers,
                               err);
}

static int by_id(const void *left, const void *right)
{
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;

    return (a > b) - (a < b);
}

/* Measuring only a part of a suite closes nothing in the rest. It reorders `judged`. */
static int judge_open_elsewhere(judging *job, ww_ids *judged, ww_err *err)
{
    ww_open_regressions open = {0};
    int64_t done = 0;
    int rc = ww_db_find_open_regressions(job->builder->db, &open, err);

    if (judged->count)
        qsort(judged->at, judged->count, sizeof *judged->at, by_id);
    for (size_t i = 0; i < open.count && !rc; i++) {
        int64_t series = open.at[i].series;
        bool answers = false;

        if (series == done ||
            (judged->count && bsearch(&series, judged->at, judged->count, sizeof series, by_id)))
            continue;
        rc = answers_for(job, open.at[i].run, &answers, err);
        if (!rc && answers)
            rc = judge_series(job, done = series, false, err);
    }
    free(open.at);
    return rc;
}

int ww_judge_along_main(ww_builder *builder, const ww_sides *sides, ww_err *err)
{
    const ww_history *history = &builder->history;
    int64_t position = ww_run_position(history, sides->runs.at[0]);
    judging job = {builder, sides, ww_select_main(history, position, builder->series_bound),
                   position, true};
    ww_ids series = {0};
    int rc = ww_choose_series(builder->db, &sides->runs, &sides->base_runs, &series, err);

    for (int64_t id = 1; id < history->run_count; id++)
        job.is_tip &= !history->runs[id].on_main || ww_run_position(history, id) <= position;
    ww_selection_find_suites(&job.selection);
    for (size_t i = 0; i < series.count && !rc; i++)
        rc = judge_series(&job, series.at[i], true, err);
    if (!rc)
        rc = judge_open_elsewhere(&job, &series, err);
    free(series.at);
    ww_selection_free(&job.selection);
    return rc;
}
