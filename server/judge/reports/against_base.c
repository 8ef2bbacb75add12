/* Judges runs against the level that each series has at a base: for a branch, and for `compare`. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/analyse.h"
#include "server/judge/analysis/cause.h"
#include "server/judge/analysis/gaps.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/main_line.h"
#include "server/judge/reports/builder.h"

#define MAYBE_INHERITED                                                                            \
    "not enough data: main changed alike around the merge base, which was not measured; rebase"
#define MAYBE_THE_DRIVER                                                                           \
    "slower, but under another driver than its base; measure main or the base under this driver"

/* The selection runs along main, then through the base, the branch and the judged runs. */
typedef struct {
    ww_builder *builder;
    const ww_sides *sides;
    ww_selection selection;
    int64_t base_place, judged_place;
    int64_t fork;       /* the position at which the base leaves main, or lies on it */
    ww_changes stored;  /* main's changes of the series at hand */
    ww_changes on_main; /* the same if the runs answer for their base, and else none */
} comparison;

static void place_runs(comparison *job)
{
    const ww_history *history = &job->builder->history;
    const ww_sides *sides = job->sides;
    int64_t *places = job->selection.places, place = history->commit_count;

    job->base_place = place;
    for (size_t i = 0; sides->base_runs_only && i < sides->base_runs.count; i++)
        places[sides->base_runs.at[i]] = place;
    for (size_t i = 0; i < sides->branch_runs.count; i++) {
        const int64_t *run = &sides->branch_runs.at[i];

        place += !i || history->runs[run[-1]].commit != history->runs[*run].commit;
        places[*run] = place;
    }
    job->judged_place = ++place;
    for (size_t i = 0; i < sides->runs.count; i++)
        places[sides->runs.at[i]] = place;
}

/* Only a lead that begins after the base is the doing of the judged commit. */
static void find_new_lead(const comparison *job, const ww_trend *trend, size_t first,
                          ww_changes *found)
{
    ww_changes all = {0};

    if (trend->rivals.count)
        ww_examine(trend, first, trend->commits.count, &all);
    for (size_t i = 0; i < all.count; i++)
        if (all.at[i].kind == WW_CHANGE_OUTPACED && all.at[i].previous_run &&
            !all.at[i].fixed_run && job->selection.places[all.at[i].run] > job->base_place)
            *WW_PUSH(found) = all.at[i];
    free(all.at);
}

/* Names the cause of a step. `own` becomes false if it may as well be the driver's doing. */
static int find_blame(comparison *job, const ww_trend *trend, ww_software software, ww_change *step,
                      bool *own, ww_err *err)
{
    *own = true;
    if (software == WW_SOFTWARE_AS_AT_BASE)
        return 0;
    if (ww_note_cause(job->builder->db, trend->series, step, err))
        return -1;
    if (step->cause == WW_CAUSE_ENVIRONMENT && software == WW_SOFTWARE_ALLOWED_FOR)
        step->cause = WW_CAUSE_UNKNOWN;
    *own = step->cause != WW_CAUSE_ENVIRONMENT || !step->worse || !step->confirmed;
    return 0;
}

/* Two commits alone may be too few runs to confirm a difference, which main's runs after and
 * between them have confirmed. That holds if its confirmed steps add up to the difference within a
 * factor of two. */
static bool is_confirmed_on_main(const comparison *job, const ww_trend *trend,
                                 const ww_change *step)
{
    int64_t last = ww_trend_position(trend, job->sides->runs.at[0]);
    double size = ww_relative_change(step->before, step->after), ratio = 1;

    for (size_t i = 0; job->sides->trusts_main && i < job->stored.count; i++) {
        const ww_change *known = &job->stored.at[i];
        int64_t position = ww_trend_position(trend, known->run);

        if (known->kind == WW_CHANGE_STEP && known->confirmed && !known->withdrawn &&
            !known->tail && position > job->sides->main_until && position <= last)
            ratio *= 1 + ww_relative_change(known->before, known->after);
    }
    double share = (ratio - 1) / size;
    return share >= 0.5 && share <= 2 && fabs(size) >= trend->sensitivity.floor;
}

/* No later night confirms what passes on a branch. So a large slowdown is not left provisional just
 * because samples spread widely, but counts as unclear. */
static bool is_blurred(const comparison *job, const ww_trend *trend, size_t first, size_t split,
                       const ww_change *step)
{
    return job->sides->answers_for_base && step->worse && !step->tail &&
           fabs(ww_relative_change(step->before, step->after)) >= WW_LARGE_DIFFERENCE &&
           ww_levels_alone_confirm(trend, first, split);
}

/* The commit `base` and the newest are ok. */
static int compare_times(comparison *job, ww_trend *trend, size_t base, size_t split, json_t *names,
                         ww_changes *found, ww_err *err)
{
    ww_software software = job->sides->answers_for_base
                               ? ww_allow_for_software(trend, base, job->fork, &job->on_main)
                               : WW_SOFTWARE_AS_AT_BASE;
    size_t first = ww_window_before(trend, split);
    ww_change step;
    ww_verdict verdict = ww_examine_ends(trend, first, split, &step);
    bool own = true;

    if (verdict != WW_VERDICT_CONFIRMED && is_confirmed_on_main(job, trend, &step)) {
        verdict = WW_VERDICT_CONFIRMED;
        step.confirmed = true;
    }
    if (verdict == WW_VERDICT_PROVISIONAL && is_blurred(job, trend, first, split, &step))
        verdict = WW_VERDICT_UNKNOWN;
    if (verdict >= WW_VERDICT_PROVISIONAL && find_blame(job, trend, software, &step, &own, err))
        return -1;
    if (verdict == WW_VERDICT_UNKNOWN) {
        if (ww_report_unclear(job->builder, trend, first, split, names, &step, err))
            return -1;
    } else if (verdict == WW_VERDICT_SAME) {
        ww_report_judged(job->builder, names, WW_SAME, step.before, step.after);
    } else if (ww_may_be_inherited(trend, job->sides->main_until, &job->on_main, &step)) {
        ww_report_not_judged(job->builder, names, MAYBE_INHERITED);
        return 0;
    } else if (!own) {
        ww_report_not_judged(job->builder, names, MAYBE_THE_DRIVER);
        job->builder->undecided |= ww_role_can_fail(ww_trend_newest(trend, base)->role);
    } else {
        ww_report_judged(job->builder, names, ww_verdict_of(&step), step.before, step.after);
        *WW_PUSH(found) = step;
    }
    find_new_lead(job, trend, first, found);
    return 0;
}

/* The newest commit failed or is a gap. That is the runs' own doing unless the base is alike. */
static int compare_status(comparison *job, const ww_trend *trend, const ww_measurement *at_base,
                          json_t *names, ww_changes *found, ww_err *err)
{
    size_t newest = trend->commits.count - 1;
    ww_status base_status = at_base ? at_base->status : WW_STATUS_SKIPPED;
    ww_change change =
        ww_untimed_at(trend, base_status == WW_STATUS_SKIPPED ? NULL : at_base, newest);

    if (base_status == ww_trend_newest(trend, newest)->status ||
        trend->commits.at[newest].follows_other_metric)
        return ww_report_untimed(job->builder, trend, names, job->sides, err);
    if (ww_may_be_inherited(trend, job->sides->main_until, &job->on_main, &change)) {
        ww_report_not_judged(job->builder, names, MAYBE_INHERITED);
        return 0;
    }
    *WW_PUSH(found) = change;
    if (change.kind == WW_CHANGE_MISSING)
        return ww_report_untimed(job->builder, trend, names, job->sides, err);
    ww_report_judged(job->builder, names, ww_verdict_of(&change), change.before, change.after);
    return 0;
}

static int find_changes(comparison *job, ww_trend *trend, json_t *names, ww_changes *found,
                        ww_err *err)
{
    size_t split = ww_trend_find(trend, job->base_place + 1), count = trend->commits.count;
    size_t oldest = job->sides->base_runs_only ? ww_trend_find(trend, job->base_place) : 0,
           end = split;

    if (split == count || (trend->commits.at[count - 1].place != job->judged_place &&
                           !ww_trend_is_gap(trend, count - 1)))
        return ww_report_untimed(job->builder, trend, names, job->sides, err);
    if (!ww_trend_is_ok(trend, count - 1))
        return compare_status(job, trend, split > oldest ? ww_trend_newest(trend, split - 1) : NULL,
                              names, found, err);
    while (end > oldest && !ww_trend_is_ok(trend, end - 1))
        end--;
    if (end > oldest)
        return compare_times(job, trend, end - 1, split, names, found, err);
    ww_report_not_judged(job->builder, names, WW_NO_BASE);
    return 0;
}

static int judge_series(comparison *job, int64_t series, ww_err *err)
{
    json_t *names = ww_db_describe_series(job->builder->db, series, err);
    ww_changes found = {0};
    ww_study study = {0};
    int rc = names ? ww_study_series(job->builder->db, &job->selection, series,
                                     job->sides->main_until + 1, &study, err)
                   : -1;

    job->stored = study.stored;
    job->on_main = job->sides->answers_for_base ? study.stored : (ww_changes){0};
    ww_trend_set_floor(&study.trend, job->sides->floor);
    if (!rc && job->sides->at_merge_base)
        ww_drop_spike_at_base(&study.trend, job->sides->main_until, &job->on_main);
    if (!rc)
        rc = find_changes(job, &study.trend, names, &found, err);
    if (!rc)
        ww_identify(&study.trend, names, &(ww_changes){0}, &found);
    for (size_t i = 0; i < found.count && !rc; i++)
        rc = ww_report_change(job->builder, &study.trend, names, &found.at[i], err);
    free(found.at);
    ww_study_free(&study);
    json_decref(names);
    return rc;
}

static int64_t find_fork(const ww_history *history, const ww_sides *sides)
{
    if (!sides->base_runs.count)
        return WW_OFF_MAIN;
    int64_t base = history->runs[sides->base_runs.at[0]].commit;
    return history->commits[ww_find_fork_point(history, base).commit].main.position;
}

int ww_judge_against_base(ww_builder *builder, const ww_sides *sides, ww_err *err)
{
    ww_ids series = {0};
    int rc = ww_choose_series(builder->db, &sides->runs, &sides->base_runs, &series, err);
    size_t bound = (size_t)ww_series_bound((int64_t)series.count);
    comparison job = {builder, sides, ww_select_main(&builder->history, sides->main_until, bound),
                      .fork = find_fork(&builder->history, sides)};

    place_runs(&job);
    if (sides->whole_suites)
        ww_selection_find_suites(&job.selection);
    for (size_t i = 0; i < series.count && !rc; i++)
        rc = judge_series(&job, series.at[i], err);
    free(series.at);
    ww_selection_free(&job.selection);
    return rc;
}

void ww_sides_free(ww_sides *sides)
{
    free(sides->runs.at);
    free(sides->base_runs.at);
    free(sides->branch_runs.at);
    *sides = (ww_sides){0};
}
