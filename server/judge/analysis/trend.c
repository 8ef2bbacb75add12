#include "server/judge/analysis/trend.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/gaps.h"
#include "server/store/settings.h"

enum {
    /* Of one commit under one driver and toolkit. An idle main is measured night after night. */
    MOST_RERUNS = 64,
};

ww_selection ww_select_main(const ww_history *history, int64_t last, size_t series_count)
{
    ww_selection selection = {history, ww_alloc((size_t)history->run_count, sizeof(int64_t)),
                              .series_count = series_count, .range.from = WW_UNSELECTED};

    for (int64_t run = 0; run < history->run_count; run++) {
        int64_t position = ww_run_position(history, run);

        selection.places[run] =
            history->runs[run].on_main && position <= last ? position : WW_UNSELECTED;
    }
    return selection;
}

void ww_selection_free(ww_selection *selection)
{
    free(selection->places);
    free(selection->next_whole);
    *selection = (ww_selection){0};
}

/* Runs mostly arrive in the order of their commits, so a range of ids skips old results unread. */
static void find_run_range(ww_selection *selection, int64_t from)
{
    if (selection->range.from == from)
        return;
    selection->range.from = from;
    selection->range.first_run = selection->range.last_run = 0;
    for (int64_t run = selection->history->run_count - 1; run > 0; run--) {
        if (selection->places[run] >= from) {
            selection->range.first_run = run;
            selection->range.last_run = WW_MAX(selection->range.last_run, run);
        }
    }
}

/* `rank` is 0 for the trend's own series. */
static int load_selected(ww_db *db, const ww_selection *selection, int64_t series, int rank,
                         ww_measurements *selected, ww_err *err)
{
    ww_measurements all = {0};
    int rc = ww_db_load_measurements(db, series, selection->range.first_run,
                                     selection->range.last_run, &all, err);

    for (size_t i = 0; i < all.count; i++) {
        ww_measurement *result = &all.at[i];
        bool counts =
            !rank || (result->status == WW_STATUS_OK && result->role == WW_ROLE_CANDIDATE);

        result->rank = rank;
        if (counts && selection->places[result->run] >= selection->range.from)
            *WW_PUSH(selected) = *result;
    }
    free(all.at);
    return rc;
}

/* Ties fall to the ids that the runs brought along, never to the order of their arrival. */
static int oldest_first(const void *left, const void *right, void *context)
{
    const ww_selection *selection = context;
    const ww_measurement *a = left, *b = right;
    int64_t apart = selection->places[a->run] - selection->places[b->run];

    if (apart)
        return apart > 0 ? 1 : -1;
    if (a->run == b->run)
        return a->rank - b->rank;
    const ww_stored_run *runs = selection->history->runs;
    int order = strcmp(runs[a->run].started_at, runs[b->run].started_at);
    if (!order) /* a rerun can start within the second of the run that it repeats */
        order = runs[a->run].rerun - runs[b->run].rerun;
    return order ? order : strcmp(runs[a->run].uid, runs[b->run].uid);
}

/* Uncommitted changes can differ from run to run. Returns the oldest result that is known to be of
 * the same checkout as `newest`: by a code hash, or because the later runs are its reruns. */
static ww_measurement *first_of_checkout(const ww_trend *trend, ww_measurement *first,
                                         ww_measurement *newest)
{
    const ww_stored_run *runs = trend->selection->history->runs;
    ww_measurement *oldest = newest;

    if (!runs[newest->run].dirty)
        return first;
    while (oldest > first &&
           (runs[oldest->run].rerun || (oldest->code && oldest[-1].code == oldest->code)))
        oldest--;
    return oldest;
}

/* A wrong result is worse than a crash, and a crash than a timeout. NULL if none failed. */
static const ww_measurement *worst_failure(const ww_measurement *first,
                                           const ww_measurement *newest)
{
    const ww_measurement *worst = NULL;

    for (const ww_measurement *result = first; result <= newest; result++)
        if (result->status >= WW_STATUS_WRONG && (!worst || result->status < worst->status))
            worst = result;
    return worst;
}

/* Moves the results that count to the end of a commit's results. Where one commit was built in two
 * ways, the newest build counts; but a new toolkit explains other code, and both are kept. */
static ww_trend_commit pool(const ww_trend *trend, ww_measurement *first, ww_measurement *newest)
{
    const ww_stored_run *runs = trend->selection->history->runs;
    int64_t place = trend->selection->places[newest->run];
    ww_measurement *kept = newest + 1;
    size_t alike = 0;

    first = first_of_checkout(trend, first, newest);
    const ww_measurement *failure = worst_failure(first, newest);
    if (failure)
        return (ww_trend_commit){place, failure, 1};
    for (ww_measurement *result = newest + 1; result > first;) {
        if ((--result)->status != WW_STATUS_OK)
            continue;
        if (alike && runs[result->run].on_main &&
            !ww_same_software(&runs[result->run], &runs[kept->run]))
            alike = 0;
        if (!alike ||
            (alike < MOST_RERUNS && result->params == kept->params && result->code == kept->code)) {
            *--kept = *result;
            alike++;
        }
    }
    kept = WW_MIN(kept, newest);
    return (ww_trend_commit){place, kept, (size_t)(newest - kept) + 1};
}

static bool may_begin_gap(const ww_trend *trend)
{
    return trend->selection->next_whole && trend->better != WW_BETTER_NONE &&
           trend->commits.count && !ww_trend_is_gap(trend, trend->commits.count - 1);
}

/* Adds a gap where the series is absent from `run`. `slot` gets its result. */
static int add_absence(ww_db *db, ww_trend *trend, int64_t run, ww_measurement *slot, ww_err *err)
{
    const ww_measurement *last = ww_trend_newest(trend, trend->commits.count - 1);
    int64_t commit = trend->selection->history->runs[run].commit;
    bool is_change = last->main_metric, untimed = false;

    if (!is_change && (ww_db_has_other_metric(db, trend->series, commit, &is_change, err) ||
                       ww_db_is_untimed(db, trend->series, commit, &untimed, err)))
        return -1;
    if (untimed)
        return 0;
    *slot = (ww_measurement){trend->series,      run,          .status = WW_STATUS_SKIPPED,
                             .role = last->role, .level = NAN, .median = NAN,
                             .mean = NAN};
    *WW_PUSH(&trend->commits) =
        (ww_trend_commit){trend->selection->places[run], slot, 1, !is_change};
    return 0;
}

static int group_by_commit(ww_db *db, ww_trend *trend, ww_err *err)
{
    const int64_t *places = trend->selection->places;
    ww_measurement *results = trend->measurements.at;
    size_t count = trend->measurements.count;

    for (size_t first = 0, end = 0; first < count; first = end) {
        int64_t absent_from = 0;

        while (end < count && places[results[end].run] == places[results[first].run])
            end++;
        if (trend->selection->next_whole &&
            ww_find_absence(db, trend->selection, &results[first], end - first,
                            end < count ? places[results[end].run] : INT64_MAX, &absent_from, err))
            return -1;
        ww_trend_commit commit = pool(trend, &results[first], &results[end - 1]);
        if (commit.results->status != WW_STATUS_SKIPPED ||
            (may_begin_gap(trend) && !commit.results->untimed))
            *WW_PUSH(&trend->commits) = commit;
        if (!absent_from || !may_begin_gap(trend))
            continue;
        if (!trend->absences)
            trend->absences = ww_alloc(count, sizeof *trend->absences);
        if (add_absence(db, trend, absent_from, &trend->absences[first], err))
            return -1;
    }
    return 0;
}

static void sort(ww_selection *selection, ww_measurements *results)
{
    if (results->count)
        qsort_r(results->at, results->count, sizeof *results->at, oldest_first, selection);
}

void ww_trend_set_floor(ww_trend *trend, double fraction)
{
    if (!isnan(fraction))
        trend->sensitivity.floor = ww_scale_floor(trend->better, fraction);
}

int ww_trend_load(ww_db *db, ww_selection *selection, int64_t series, int64_t from, ww_trend *trend,
                  ww_err *err)
{
    ww_series_kind kind = {0};
    ww_ids rivals = {0};
    double floor = NAN;

    trend->selection = selection;
    trend->series = series;
    trend->sensitivity.series_count = selection->series_count;
    find_run_range(selection, from);
    bool failed = ww_db_load_series_kind(db, series, &kind, err) ||
                  ww_db_load_floor(db, series, &floor, err) ||
                  load_selected(db, selection, series, 0, &trend->measurements, err) ||
                  ww_db_find_rivals(db, series, &rivals, err);
    for (size_t i = 0; i < rivals.count && !failed; i++)
        failed = load_selected(db, selection, rivals.at[i], (int)i + 1, &trend->rivals, err);
    free(rivals.at);
    trend->better = kind.better;
    trend->is_time = kind.is_time;
    trend->sensitivity.may_be_exact = !kind.is_time;
    ww_trend_set_floor(trend, floor);
    sort(selection, &trend->measurements);
    sort(selection, &trend->rivals);
    return failed ? -1 : group_by_commit(db, trend, err);
}

void ww_trend_free(ww_trend *trend)
{
    free(trend->commits.at);
    free(trend->measurements.at);
    free(trend->absences);
    free(trend->rivals.at);
    *trend = (ww_trend){0};
}

size_t ww_trend_find(const ww_trend *trend, int64_t place)
{
    size_t index = trend->commits.count;

    while (index && trend->commits.at[index - 1].place >= place)
        index--;
    return index;
}

static size_t first_rival_at(const ww_trend *trend, int64_t place)
{
    size_t low = 0, high = trend->rivals.count;

    while (low < high) {
        size_t middle = low + (high - low) / 2;

        if (trend->selection->places[trend->rivals.at[middle].run] < place)
            low = middle + 1;
        else
            high = middle;
    }
    return low;
}

static bool is_better_rival(const ww_measurement *rival, const ww_measurement *best, int64_t run)
{
    if ((rival->run == run) != (best->run == run))
        return rival->run == run;
    return ww_measurement_beats(rival, best);
}

const ww_measurement *ww_trend_rival(const ww_trend *trend, const ww_measurement *result)
{
    const int64_t *places = trend->selection->places;
    const ww_measurement *best = NULL;

    for (size_t i = first_rival_at(trend, places[result->run]);
         i < trend->rivals.count && places[trend->rivals.at[i].run] == places[result->run]; i++)
        if (!best || is_better_rival(&trend->rivals.at[i], best, result->run))
            best = &trend->rivals.at[i];
    return best;
}
