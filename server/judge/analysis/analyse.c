#include "server/judge/analysis/analyse.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/judge/analysis/cause.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/refresh.h"
#include "server/judge/analysis/windows.h"
#include "server/store/settings.h"

int64_t ww_series_bound(int64_t series_count)
{
    int64_t bound = 1;

    while (bound < series_count)
        bound *= 2;
    return bound;
}

static int by_position(const void *left, const void *right, void *history)
{
    int64_t apart = ww_run_position(history, ((const ww_change *)left)->run) -
                    ww_run_position(history, ((const ww_change *)right)->run);

    return (apart > 0) - (apart < 0);
}

/* The stored changes before the seam, in order. */
static ww_changes settled_changes(const ww_history *history, const ww_changes *stored, int64_t seam)
{
    ww_changes settled = {0};

    for (size_t i = 0; seam && i < stored->count; i++)
        if (!stored->at[i].withdrawn &&
            ww_run_position(history, stored->at[i].run) < history->commits[seam].main.position)
            *WW_PUSH(&settled) = stored->at[i];
    if (settled.count)
        qsort_r(settled.at, settled.count, sizeof *settled.at, by_position, (void *)history);
    return settled;
}

static bool same_figure(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool is_unchanged(const ww_change *old, const ww_change *new)
{
    return old && old->withdrawn == new->withdrawn && old->confirmed == new->confirmed &&
           old->gradual == new->gradual && old->new_card == new->new_card &&
           old->previous_run == new->previous_run && old->run == new->run &&
           old->fixed_run == new->fixed_run &&
           old->rival == new->rival &&same_figure(old->before, new->before) &&
           same_figure(old->after, new->after) && same_figure(old->noise, new->noise);
}

static int save_change(ww_db *db, int64_t series, const ww_change *change, ww_err *err)
{
    json_t *cause = ww_find_cause(db, series, change, err);
    int rc = cause ? ww_db_save_change(db, series, change, cause, err) : -1;

    json_decref(cause);
    return rc;
}

/* Makes `current` the series' stored changes, and withdraws the others. */
static int save_changes(ww_db *db, const ww_trend *trend, const ww_changes *stored,
                        ww_changes *current, ww_err *err)
{
    if (current->count) {
        json_t *names = ww_db_describe_series(db, trend->series, err);

        if (!names)
            return -1;
        ww_identify(trend, names, stored, current);
        json_decref(names);
    }
    for (size_t i = 0; i < stored->count; i++) {
        if (!ww_find_change(current, stored->at[i].id)) {
            ww_change *gone = WW_PUSH(current);

            *gone = stored->at[i];
            gone->withdrawn = true;
        }
    }
    for (size_t i = 0; i < current->count; i++)
        if (!is_unchanged(ww_find_change(stored, current->at[i].id), &current->at[i]) &&
            save_change(db, trend->series, &current->at[i], err))
            return -1;
    return 0;
}

static int analyse_series(ww_db *db, ww_selection *selection, const ww_queued *queued, ww_err *err)
{
    ww_changes stored = {0}, current = {0};
    ww_checkpoint checkpoint;
    ww_trend trend = {0};
    ww_window window;
    int rc = -1;

    if (ww_trend_resume(db, selection, queued->series, queued->since, &trend, &checkpoint, &window,
                        err) ||
        ww_db_load_changes(db, queued->series, &stored, err))
        goto done;
    current = settled_changes(selection->history, &stored, checkpoint.seam);
    ww_settle_windows(&trend, &window, &checkpoint, &current);
    ww_finish_windows(&trend, window, &current);
    if (!save_changes(db, &trend, &stored, &current, err))
        rc = ww_db_save_checkpoint(db, queued->series, &checkpoint, err);
done:
    free(current.at);
    free(stored.at);
    ww_trend_free(&trend);
    return rc;
}

static int work_off_queue(ww_db *db, const ww_analysis_state *state, ww_err *err)
{
    int64_t bound = ww_series_bound(state->series_count);
    ww_selection selection = {0};
    ww_history history = {0};
    ww_queue queue = {0};
    int rc = -1;

    if (ww_db_load_history(db, &history, err) || ww_refresh_main(db, &history, err) ||
        (bound != state->series_bound && ww_db_queue_benchmarks(db, WW_EVERY_BENCHMARK, err)) ||
        ww_db_take_queue(db, bound, &queue, err))
        goto done;
    selection = ww_select_main(&history, INT64_MAX, (size_t)bound);
    rc = 0;
    for (size_t i = 0; i < queue.count && !rc; i++)
        rc = analyse_series(db, &selection, &queue.at[i], err);
done:
    free(selection.places);
    free(queue.at);
    ww_history_free(&history);
    return rc;
}

/* Another process may have done the work while this one waited for its turn to write. */
static int analyse_if_pending(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_load_analysis_state(db, &state, err))
        return -1;
    return state.pending ? work_off_queue(db, &state, err) : 0;
}

int ww_analyse(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_load_analysis_state(db, &state, err))
        return -1;
    if (!state.pending)
        return 0;
    return ww_db_begin_write(db, err) ? -1 : ww_db_end(db, analyse_if_pending(db, err), err);
}

int ww_begin_analysed_read(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_begin_read(db, err))
        return -1;
    int rc = ww_db_load_analysis_state(db, &state, err);
    if (!rc && !state.pending)
        return 0;
    if (ww_db_end(db, rc, err) || ww_db_begin_write(db, err))
        return -1;
    return ww_db_end_and_begin_read(db, analyse_if_pending(db, err), err);
}

json_t *ww_end_read(ww_db *db, json_t *read, ww_err *err)
{
    return ww_unless_failed(read, ww_db_end(db, read ? 0 : -1, err));
}
