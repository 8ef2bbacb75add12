#include "server/judge/analysis/windows.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/fixes.h"

/* In commits at which the series was measured; within a window, those at which it was ok. */
enum {
    WINDOW = 72,
    /* A change has this much history before it, and about as much after it before it is settled. */
    CONTEXT = 24,
    /* A window is settled only this long after its end, so that late shards and reruns of recent
     * commits do not make the series start over. */
    GRACE = 8,
    /* A boundary keeps this far from a step, which the next window may place a little differently.
     */
    BOUNDARY_CLEARANCE = 3,
    BOUNDARY_LEEWAY = 12,
};

/* The index of the ok commit that has `count` others between `from` and itself, or the end. */
static size_t skip_forward(const ww_trend *trend, size_t from, size_t count)
{
    for (; from < trend->commits.count; from++)
        if (ww_trend_is_ok(trend, from) && count-- == 0)
            break;
    return from;
}

static size_t skip_back(const ww_trend *trend, size_t from, size_t count)
{
    while (from && count)
        count -= ww_trend_is_ok(trend, --from);
    return from;
}

size_t ww_window_before(const ww_trend *trend, size_t end)
{
    return skip_back(trend, end, WINDOW - CONTEXT);
}

static bool is_clear_of_steps(const ww_trend *trend, const ww_changes *found, size_t boundary)
{
    int64_t from = trend->commits.at[boundary - BOUNDARY_CLEARANCE].place;
    int64_t to = trend->commits.at[boundary + BOUNDARY_CLEARANCE].place;

    for (size_t i = 0; i < found->count; i++)
        if (found->at[i].kind == WW_CHANGE_STEP &&
            ww_trend_position(trend, found->at[i].run) >= from &&
            ww_trend_position(trend, found->at[i].previous_run) < to)
            return false;
    return true;
}

static size_t choose_boundary(const ww_trend *trend, const ww_changes *found, size_t start)
{
    for (size_t away = 0; away <= BOUNDARY_LEEWAY; away++) {
        size_t earlier = skip_forward(trend, start, WINDOW - CONTEXT - away);
        size_t later = skip_forward(trend, start, WINDOW - CONTEXT + away);

        if (is_clear_of_steps(trend, found, earlier))
            return earlier;
        if (is_clear_of_steps(trend, found, later))
            return later;
    }
    return skip_forward(trend, start, WINDOW - CONTEXT);
}

static bool is_lead_across(const ww_trend *trend, const ww_change *change, int64_t boundary)
{
    return change->kind == WW_CHANGE_OUTPACED && ww_trend_position(trend, change->run) < boundary &&
           (!change->fixed_run || ww_trend_position(trend, change->fixed_run) >= boundary);
}

static ww_change *find_lead_across(const ww_trend *trend, const ww_changes *changes,
                                   int64_t boundary)
{
    for (size_t i = 0; i < changes->count; i++)
        if (is_lead_across(trend, &changes->at[i], boundary))
            return &changes->at[i];
    return NULL;
}

/* Ends a lead at the boundary. Its size is taken anew, since the stored one may stem from a window
 * that has since been replaced. */
static void end_lead(const ww_trend *trend, size_t boundary, ww_change *lead)
{
    lead->fixed_run = ww_trend_newest(trend, boundary)->run;
    lead->confirmed = true;
    lead->rival = 0;
    lead->before = lead->after = NAN;
    for (size_t commit = skip_back(trend, boundary, CONTEXT); commit < boundary; commit++) {
        const ww_measurement *own = ww_trend_newest(trend, commit);
        const ww_measurement *rival = ww_trend_rival(trend, own);

        if (rival && ww_measurement_beats(rival, own)) {
            lead->rival = rival->series;
            lead->before = ww_measurement_value(rival);
            lead->after = ww_measurement_value(own);
        }
    }
}

/* A rival can lead for years. Such a change keeps the start that an earlier window found, and takes
 * its size and its end from this one. */
static void carry_lead(const ww_trend *trend, size_t boundary, ww_changes *found,
                       ww_changes *changes)
{
    int64_t place = trend->commits.at[boundary].place;
    ww_change *old = find_lead_across(trend, changes, place);
    ww_change *new = find_lead_across(trend, found, place);

    if (old && new) {
        new->previous_run = old->previous_run;
        new->run = old->run;
        new->new_card = old->new_card;
        *old = *new;
    } else if (old) {
        end_lead(trend, boundary, old);
    } else if (new && (!new->fixed_run || ww_trend_position(trend, new->fixed_run) > place)) {
        new->previous_run = ww_trend_newest(trend, skip_back(trend, boundary, 1))->run;
        new->run = ww_trend_newest(trend, boundary)->run;
    }
}

/* Keeps what was found from the boundary up to the place `until`. */
static void keep(const ww_trend *trend, size_t boundary, int64_t until, ww_changes *found,
                 ww_changes *changes)
{
    if (boundary)
        carry_lead(trend, boundary, found, changes);
    for (size_t i = 0; i < found->count; i++) {
        int64_t place = ww_trend_position(trend, found->at[i].run);

        if (place >= trend->commits.at[boundary].place && place < until)
            *WW_PUSH(changes) = found->at[i];
    }
}

static int64_t commit_at(const ww_trend *trend, size_t index)
{
    return trend->selection->history->runs[ww_trend_newest(trend, index)->run].commit;
}

void ww_settle_windows(const ww_trend *trend, ww_window *window, ww_checkpoint *checkpoint,
                       ww_changes *changes)
{
    size_t end;

    while ((end = skip_forward(trend, window->start, WINDOW)) + GRACE < trend->commits.count) {
        ww_changes found = {0};

        ww_examine(trend, window->start, end, &found);
        size_t boundary = choose_boundary(trend, &found, window->start);
        keep(trend, window->boundary, trend->commits.at[boundary].place, &found, changes);
        free(found.at);
        *window = (ww_window){skip_back(trend, boundary, CONTEXT), boundary};
        *checkpoint = (ww_checkpoint){commit_at(trend, window->start), commit_at(trend, boundary),
                                      commit_at(trend, end)};
    }
}

static size_t count_passing_failures(const ww_changes *found)
{
    size_t count = 0;

    for (size_t i = 0; i < found->count; i++)
        count += found->at[i].kind == WW_CHANGE_FAILURE && found->at[i].fixed_run;
    return count;
}

ww_series_flakiness ww_finish_windows(const ww_trend *trend, ww_window window, ww_changes *changes)
{
    size_t end = trend->commits.count;
    ww_changes found = {0};
    ww_flakiness jumps = ww_examine(trend, window.start, end, &found);
    size_t failures = count_passing_failures(&found);
    bool gone = end && ww_trend_is_gap(trend, end - 1);

    keep(trend, window.boundary, INT64_MAX, &found, changes);
    free(found.at);
    ww_mark_ended_changes(trend, changes);
    return (ww_series_flakiness){!gone && (jumps.flaky || failures >= WW_FLAKY_EXCURSIONS),
                                 end - window.start, jumps.excursions, failures,
                                 expm1(jumps.largest)};
}

int ww_trend_resume(ww_db *db, ww_selection *selection, int64_t series, int64_t since,
                    ww_trend *trend, ww_checkpoint *checkpoint, ww_window *window, ww_err *err)
{
    const ww_stored_commit *commits = selection->history->commits;

    if (ww_db_load_checkpoint(db, series, checkpoint, err))
        return -1;
    int64_t settled = commits[checkpoint->settled].main.position;
    if (settled == WW_OFF_MAIN || since <= settled)
        *checkpoint = (ww_checkpoint){0};
    if (ww_trend_load(db, selection, series, WW_MAX(0, commits[checkpoint->start].main.position),
                      trend, err))
        return -1;
    *window = (ww_window){0, ww_trend_find(trend, commits[checkpoint->boundary].main.position)};
    return 0;
}
