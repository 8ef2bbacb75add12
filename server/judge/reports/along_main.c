/* Judges a commit of main by what the detector finds with its results and did not find without
 * them. So a regression is news on one night only, and asking again gives the same answer. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/windows.h"
#include "server/judge/reports/builder.h"

/* A step that follows another closely is not that one again. */
static bool lives_on_beside(const ww_change *old, const ww_change *change, const ww_changes *now)
{
    for (size_t i = 0; i < now->count; i++)
        if (&now->at[i] != change && now->at[i].kind == old->kind && now->at[i].run == old->run)
            return true;
    return false;
}

/* A confirmed change is old news once it was confirmed, and a provisional one once it was raised.
 */
static bool was_reported(const ww_trend *trend, const ww_change *change, const ww_changes *earlier,
                         const ww_changes *now)
{
    for (size_t i = 0; i < earlier->count; i++) {
        const ww_change *old = &earlier->at[i];

        if (!old->fixed_run && (old->confirmed || !change->confirmed) &&
            ww_is_same_change(trend, old, change) && !lives_on_beside(old, change, now))
            return true;
    }
    return false;
}

static bool is_news(const ww_trend *trend, ww_window window, const ww_change *change,
                    const ww_changes *now)
{
    int64_t began = trend->selection->places[change->gradual ? change->previous_run : change->run];
    size_t oldest = WW_MIN(ww_trend_find(trend, began) + 1, trend->commits.count - 1);
    bool reported = false;

    for (size_t end = trend->commits.count - 1; end >= oldest && end > window.start && !reported;
         end--) {
        ww_changes earlier = {0};

        ww_examine(trend, window.start, end, &earlier);
        reported = was_reported(trend, change, &earlier, now);
        free(earlier.at);
    }
    return !reported;
}

static ww_changes find_news(const ww_trend *trend, ww_window window)
{
    ww_changes now = {0}, news = {0};

    ww_examine(trend, window.start, trend->commits.count, &now);
    ww_mark_fixed_steps(&now, trend->sensitivity.floor);
    for (size_t i = 0; i < now.count; i++) {
        const ww_change *change = &now.at[i];

        if (!change->fixed_run &&
            trend->selection->places[change->run] >= trend->commits.at[window.seam].place &&
            is_news(trend, window, change, &now))
            *WW_PUSH(&news) = *change;
    }
    free(now.at);
    return news;
}

/* No news means no change only if the data could have shown one. */
static void report_no_news(ww_builder *builder, const ww_trend *trend, ww_window window,
                           size_t previous, json_t *names)
{
    size_t newest = trend->commits.count - 1;
    double before = ww_measurement_value(ww_trend_newest(trend, previous));
    double after = ww_measurement_value(ww_trend_newest(trend, newest));
    bool doubtful = fabs(ww_relative_change(before, after)) >= WW_LARGE_DIFFERENCE ||
                    !ww_trend_shows_noise(trend, window.start);
    ww_change step;

    if (doubtful && ww_examine_ends(trend, window.start, newest, &step) == WW_VERDICT_UNKNOWN)
        ww_report_unclear(builder, trend, window.start, names, &step);
    else
        ww_report_judged(builder, names, WW_SAME, before, after);
}

static int report_verdict(ww_builder *builder, const ww_trend *trend, ww_window window,
                          json_t *names, const ww_changes *news, const ww_sides *sides, ww_err *err)
{
    size_t newest = trend->commits.count - 1, previous = newest;

    for (size_t i = news->count; i--;) {
        const ww_change *change = &news->at[i];

        if (change->kind != WW_CHANGE_OUTPACED) {
            ww_report_judged(builder, names, ww_verdict_of(change), change->before, change->after);
            return 0;
        }
    }
    if (!ww_trend_is_ok(trend, newest))
        return ww_report_untimed(builder, trend, names, sides, err);
    while (previous && !ww_trend_is_ok(trend, previous - 1))
        previous--;
    if (previous)
        report_no_news(builder, trend, window, previous - 1, names);
    else
        ww_report_not_judged(builder, names, WW_NO_BASE);
    return 0;
}

static int report_news(ww_builder *builder, const ww_trend *trend, ww_window window, json_t *names,
                       const ww_sides *sides, ww_err *err)
{
    ww_changes news = find_news(trend, window), stored = {0};
    int rc = news.count ? ww_db_load_changes(builder->db, trend->series, &stored, err) : 0;

    ww_identify(trend, names, &stored, &news);
    for (size_t i = 0; i < news.count && !rc; i++)
        rc = ww_report_change(builder, trend, names, &news.at[i], err);
    if (!rc)
        rc = report_verdict(builder, trend, window, names, &news, sides, err);
    free(news.at);
    free(stored.at);
    return rc;
}

static int judge_series(ww_builder *builder, ww_selection *selection, int64_t series,
                        const ww_sides *sides, ww_err *err)
{
    int64_t position = ww_run_position(&builder->history, sides->runs.at[0]);
    json_t *names = ww_db_describe_series(builder->db, series, err);
    ww_changes settled = {0};
    ww_checkpoint checkpoint;
    ww_trend trend = {0};
    ww_window window;
    int rc = -1;

    if (!names || ww_trend_resume(builder->db, selection, series, position + 1, &trend, &checkpoint,
                                  &window, err))
        goto done;
    if (ww_trend_find(&trend, position) == trend.commits.count) {
        rc = ww_report_untimed(builder, &trend, names, sides, err);
        goto done;
    }
    ww_settle_windows(&trend, &window, &checkpoint, &settled);
    rc = report_news(builder, &trend, window, names, sides, err);
done:
    free(settled.at);
    ww_trend_free(&trend);
    json_decref(names);
    return rc;
}

int ww_judge_along_main(ww_builder *builder, const ww_sides *sides, ww_err *err)
{
    ww_selection selection =
        ww_select_main(&builder->history, ww_run_position(&builder->history, sides->runs.at[0]),
                       builder->series_bound);
    ww_ids series = {0};
    int rc = ww_choose_series(builder->db, &sides->runs, &sides->base_runs, &series, err);

    for (size_t i = 0; i < series.count && !rc; i++)
        rc = judge_series(builder, &selection, series.at[i], sides, err);
    free(series.at);
    free(selection.places);
    return rc;
}
