#include "server/judge/analysis/analyse.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/judge/analysis/cause.h"
#include "server/judge/analysis/gaps.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/refresh.h"
#include "server/store/accepted.h"
#include "server/store/pins.h"
#include "server/store/settings.h"

/* Raise it with any change to what the analysis finds, so that stored runs are judged again. */
enum {
    ANALYSIS_VERSION = 2
};

int64_t ww_series_bound(int64_t series_count)
{
    int64_t bound = 1;

    while (bound < series_count)
        bound *= 2;
    return bound;
}

static int by_position(const void *left, const void *right, void *context)
{
    const ww_history *history = context;
    const ww_change *a = left, *b = right;
    int64_t apart = ww_run_position(history, a->run) - ww_run_position(history, b->run);

    if (!apart)
        apart = history->runs[a->run].started - history->runs[b->run].started;
    if (!apart)
        apart = a->tail - b->tail;
    if (!apart)
        apart = (int)b->kind - (int)a->kind;
    return (apart > 0) - (apart < 0);
}

void ww_sort_changes(const ww_history *history, ww_changes *changes)
{
    if (changes->count)
        qsort_r(changes->at, changes->count, sizeof *changes->at, by_position, (void *)history);
}

/* The stored changes before the boundary, in order. */
static ww_changes settled_changes(const ww_history *history, const ww_changes *stored,
                                  int64_t boundary)
{
    ww_changes settled = {0};

    for (size_t i = 0; boundary && i < stored->count; i++)
        if (!stored->at[i].withdrawn &&
            ww_run_position(history, stored->at[i].run) < history->commits[boundary].main.position)
            *WW_PUSH(&settled) = stored->at[i];
    ww_sort_changes(history, &settled);
    return settled;
}

static bool same_figure(double a, double b)
{
    return a == b || (isnan(a) && isnan(b));
}

static bool is_unchanged(const ww_change *old, const ww_change *now)
{
    return old && old->withdrawn == now->withdrawn && old->confirmed == now->confirmed &&
           old->gradual == now->gradual && old->new_card == now->new_card &&
           old->previous_run == now->previous_run && old->run == now->run &&
           old->fixed_run == now->fixed_run && old->rival == now->rival &&
           same_figure(old->before, now->before) && same_figure(old->after, now->after) &&
           same_figure(old->noise, now->noise);
}

static int save_change(ww_db *db, int64_t series, const ww_change *change, ww_err *err)
{
    json_t *cause = ww_find_cause(db, series, change, err);
    int rc = cause ? ww_db_save_change(db, series, change, cause, err) : -1;

    json_decref(cause);
    return rc;
}

static int identify(ww_db *db, const ww_trend *trend, const ww_changes *stored, ww_changes *current,
                    ww_err *err)
{
    bool triaged = false;

    if (!current->count)
        return 0;
    for (size_t i = 0; i < stored->count; i++)
        triaged |= stored->at[i].triaged;
    for (size_t i = 0; i < current->count && triaged; i++)
        if (!*current->at[i].id && ww_note_cause(db, trend->series, &current->at[i], err))
            return -1;
    json_t *names = ww_db_describe_series(db, trend->series, err);
    if (!names)
        return -1;
    ww_identify(trend, names, stored, current);
    json_decref(names);
    return 0;
}

int ww_study_series(ww_db *db, ww_selection *selection, int64_t series, int64_t since,
                    ww_study *study, ww_err *err)
{
    if (ww_trend_resume(db, selection, series, since, &study->trend, &study->checkpoint,
                        &study->window, err))
        return -1;
    return ww_db_load_changes(db, series, &study->stored, err);
}

int ww_study_changes(ww_db *db, ww_study *study, ww_err *err)
{
    const ww_trend *trend = &study->trend;

    study->current =
        settled_changes(trend->selection->history, &study->stored, study->checkpoint.boundary);
    ww_settle_windows(trend, &study->window, &study->checkpoint, &study->current);
    study->flakiness = ww_finish_windows(trend, study->window, &study->current);
    return identify(db, trend, &study->stored, &study->current, err);
}

void ww_study_free(ww_study *study)
{
    free(study->current.at);
    free(study->stored.at);
    ww_trend_free(&study->trend);
}

/* Makes `current` the series' stored changes, and withdraws the others. With `all` it also rewrites
 * those that seem unchanged. */
static int save_changes(ww_db *db, const ww_trend *trend, const ww_changes *stored,
                        ww_changes *current, bool all, ww_err *err)
{
    for (size_t i = 0; i < stored->count; i++) {
        if (!ww_find_change(current, stored->at[i].id)) {
            ww_change *gone = WW_PUSH(current);

            *gone = stored->at[i];
            gone->withdrawn = true;
        }
    }
    for (size_t i = 0; i < current->count; i++)
        if ((all || !is_unchanged(ww_find_change(stored, current->at[i].id), &current->at[i])) &&
            save_change(db, trend->series, &current->at[i], err))
            return -1;
    return 0;
}

static int analyse_series(ww_db *db, ww_selection *selection, const ww_queued *queued,
                          bool upgraded, ww_err *err)
{
    ww_study study = {0};
    bool failed = ww_study_series(db, selection, queued->series, queued->since, &study, err) ||
                  ww_study_changes(db, &study, err) ||
                  save_changes(db, &study.trend, &study.stored, &study.current, upgraded, err) ||
                  ww_db_save_flakiness(db, queued->series, &study.flakiness, err) ||
                  ww_db_save_checkpoint(db, queued->series, &study.checkpoint, err);

    ww_study_free(&study);
    return failed ? -1 : 0;
}

static int work_off_queue(ww_db *db, const ww_analysis_state *state, ww_err *err)
{
    ww_analysis_state done = {.version = ANALYSIS_VERSION};
    bool upgraded = state->version != ANALYSIS_VERSION;
    ww_selection selection = {0};
    ww_history history = {0};
    ww_queue queue = {0};
    ww_ids analysed = {0};
    int64_t series_count;
    int rc = -1;

    if ((upgraded && ww_db_forget_analysis(db, err)) || ww_db_load_history(db, &history, err) ||
        ww_refresh_main(db, &history, err) || ww_db_count_main_series(db, &series_count, err))
        goto done;
    done.series_bound = ww_series_bound(series_count);
    if ((done.series_bound != state->series_bound &&
         ww_db_queue_benchmarks(db, WW_EVERY_BENCHMARK, err)) ||
        ww_db_take_queue(db, &done, &queue, err))
        goto done;
    selection = ww_select_main(&history, INT64_MAX, (size_t)done.series_bound);
    ww_selection_find_suites(&selection);
    rc = 0;
    for (size_t i = 0; i < queue.count && !rc; i++) {
        rc = analyse_series(db, &selection, &queue.at[i], upgraded, err);
        *WW_PUSH(&analysed) = queue.at[i].series;
    }
    if (!rc)
        rc = ww_db_pin_changes(db, &analysed, err);
    if (!rc)
        rc = ww_db_acknowledge_accepted(db, err);
done:
    ww_selection_free(&selection);
    free(queue.at);
    free(analysed.at);
    ww_history_free(&history);
    return rc;
}

/* A database that was never analysed has nothing to judge again. */
static bool is_pending(const ww_analysis_state *state)
{
    return state->pending || (state->series_bound && state->version != ANALYSIS_VERSION);
}

/* Another process may have done the work while this one waited to write. */
static int analyse_if_pending(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_load_analysis_state(db, &state, err))
        return -1;
    return is_pending(&state) ? work_off_queue(db, &state, err) : 0;
}

int ww_analyse(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_load_analysis_state(db, &state, err))
        return -1;
    if (!is_pending(&state))
        return 0;
    return ww_db_begin_write(db, err) ? -1 : ww_db_end(db, analyse_if_pending(db, err), err);
}

int ww_begin_analysed_read(ww_db *db, ww_err *err)
{
    ww_analysis_state state = {0};

    if (ww_db_begin_read(db, err))
        return -1;
    int rc = ww_db_load_analysis_state(db, &state, err);
    if (!rc && !is_pending(&state))
        return 0;
    if (ww_db_end(db, rc, err) || ww_db_begin_write(db, err))
        return -1;
    return ww_db_end_and_begin_read(db, analyse_if_pending(db, err), err);
}

json_t *ww_end_read(ww_db *db, json_t *read, ww_err *err)
{
    return ww_unless_failed(read, ww_db_end(db, read ? 0 : -1, err));
}
