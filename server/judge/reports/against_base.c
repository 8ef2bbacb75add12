/* Judges runs against the level that each series has at a base: for a branch, and for `compare`. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/windows.h"
#include "server/judge/reports/builder.h"

#define MAYBE_INHERITED                                                                            \
    "not enough data: main changed alike around the merge base, which was not measured; rebase"

/* The selection runs along main, then through the base, the branch and the judged runs. */
typedef struct {
    ww_builder *builder;
    const ww_sides *sides;
    ww_selection selection;
    int64_t base_place, judged_place;
    ww_changes on_main; /* of the series at hand, where the base is a merge base */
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

/* The base is ok at the commit before `split`. */
static void find_changes(comparison *job, const ww_trend *trend, size_t split, json_t *names,
                         ww_changes *found)
{
    size_t first = ww_window_before(trend, split), newest = trend->commits.count - 1;
    ww_verdict verdict = WW_VERDICT_CONFIRMED;
    ww_change change = ww_failure_at(trend, split - 1, newest);

    if (ww_trend_is_ok(trend, newest))
        verdict = ww_examine_ends(trend, first, split, &change);
    bool changed = verdict == WW_VERDICT_PROVISIONAL || verdict == WW_VERDICT_CONFIRMED;
    if (changed && ww_may_be_inherited(trend, job->sides->main_until, &job->on_main, &change)) {
        ww_report_not_judged(job->builder, names, MAYBE_INHERITED);
        return;
    }
    if (verdict == WW_VERDICT_UNKNOWN)
        ww_report_unclear(job->builder, trend, first, names, &change);
    else
        ww_report_judged(job->builder, names,
                         verdict == WW_VERDICT_SAME ? WW_SAME : ww_verdict_of(&change),
                         change.before, change.after);
    if (changed)
        *WW_PUSH(found) = change;
    find_new_lead(job, trend, first, found);
}

static int judge_trend(comparison *job, const ww_trend *trend, json_t *names, ww_err *err)
{
    size_t split = ww_trend_find(trend, job->base_place + 1), count = trend->commits.count;
    bool measured = count && trend->commits.at[count - 1].place == job->judged_place;
    bool has_base =
        split && ww_trend_is_ok(trend, split - 1) &&
        (!job->sides->base_runs_only || trend->commits.at[split - 1].place == job->base_place);
    ww_changes found = {0};
    int rc = 0;

    if (!measured || (!has_base && !ww_trend_is_ok(trend, count - 1)))
        return ww_report_untimed(job->builder, trend, names, job->sides, err);
    if (has_base)
        find_changes(job, trend, split, names, &found);
    else
        ww_report_not_judged(job->builder, names, WW_NO_BASE);
    ww_identify(trend, names, &(ww_changes){0}, &found);
    for (size_t i = 0; i < found.count && !rc; i++)
        rc = ww_report_change(job->builder, trend, names, &found.at[i], err);
    free(found.at);
    return rc;
}

static int use_hindsight(comparison *job, ww_trend *trend, ww_err *err)
{
    job->on_main.count = 0;
    if (ww_db_load_changes(job->builder->db, trend->series, &job->on_main, err))
        return -1;
    ww_drop_spike_at_base(trend, job->sides->main_until, &job->on_main);
    return 0;
}

static int judge_series(comparison *job, int64_t series, ww_err *err)
{
    json_t *names = ww_db_describe_series(job->builder->db, series, err);
    ww_checkpoint checkpoint;
    ww_trend trend = {0};
    ww_window window;
    int rc = names ? ww_trend_resume(job->builder->db, &job->selection, series,
                                     job->sides->main_until + 1, &trend, &checkpoint, &window, err)
                   : -1;

    ww_trend_set_floor(&trend, job->sides->floor);
    if (!rc && job->sides->at_merge_base)
        rc = use_hindsight(job, &trend, err);
    if (!rc)
        rc = judge_trend(job, &trend, names, err);
    ww_trend_free(&trend);
    json_decref(names);
    return rc;
}

int ww_judge_against_base(ww_builder *builder, const ww_sides *sides, ww_err *err)
{
    comparison job = {builder, sides,
                      ww_select_main(&builder->history, sides->main_until, builder->series_bound)};
    ww_ids series = {0};
    int rc = ww_choose_series(builder->db, &sides->runs, &sides->base_runs, &series, err);

    place_runs(&job);
    for (size_t i = 0; i < series.count && !rc; i++)
        rc = judge_series(&job, series.at[i], err);
    free(series.at);
    free(job.on_main.at);
    free(job.selection.places);
    return rc;
}

void ww_sides_free(ww_sides *sides)
{
    free(sides->runs.at);
    free(sides->base_runs.at);
    free(sides->branch_runs.at);
    *sides = (ww_sides){0};
}
