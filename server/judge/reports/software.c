/* A branch is often measured under a newer driver than its base was, and is not to blame for that.
 */
#include <stdlib.h>

#include "server/judge/reports/builder.h"

/* The position nearest to `fork` at which main's job had the software of `run`, or WW_OFF_MAIN. */
static int64_t nearest_with_software(const ww_history *history, const ww_stored_run *run,
                                     int64_t fork)
{
    int64_t nearest = WW_OFF_MAIN;

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *other = &history->runs[id];
        int64_t position = ww_run_position(history, id);

        if (other->on_main && ww_same_job(run, other) && ww_same_software(run, other) &&
            (nearest == WW_OFF_MAIN || llabs(position - fork) < llabs(nearest - fork)))
            nearest = position;
    }
    return nearest;
}

static void scale_others(ww_trend *trend, const ww_stored_run *run, double factor)
{
    for (size_t i = 0; i < trend->measurements.count; i++) {
        ww_measurement *result = &trend->measurements.at[i];

        if (ww_same_software(&trend->selection->history->runs[result->run], run))
            continue;
        result->level *= factor;
        result->median *= factor;
        result->mean *= factor;
        result->min *= factor;
        result->stddev *= factor;
    }
}

/* Whether the step came with other software, between the base and the position `tried`. */
static bool lies_between(const ww_history *history, const ww_change *step, const ww_stored_run *run,
                         int64_t base, int64_t tried)
{
    int64_t position = ww_run_position(history, step->run);

    if (step->withdrawn || step->kind != WW_CHANGE_STEP || step->tail ||
        ww_same_software(&history->runs[step->previous_run], &history->runs[step->run]))
        return false;
    if (tried > base)
        return position > base && position <= tried;
    return position >= tried && position <= base &&
           !ww_same_software(&history->runs[step->run], run);
}

ww_software ww_allow_for_software(ww_trend *trend, size_t base, int64_t fork,
                                  const ww_changes *on_main)
{
    const ww_history *history = trend->selection->history;
    const ww_stored_run *run =
        &history->runs[ww_trend_newest(trend, trend->commits.count - 1)->run];
    int64_t base_run = ww_trend_newest(trend, base)->run;
    const ww_stored_run *at_base = &history->runs[base_run];
    ww_software unknown = run->driver && at_base->driver && run->driver != at_base->driver
                              ? WW_SOFTWARE_UNTRIED
                              : WW_SOFTWARE_AS_AT_BASE;
    double factor = 1;

    if (ww_same_software(run, at_base))
        return WW_SOFTWARE_AS_AT_BASE;
    int64_t from = at_base->on_main ? ww_run_position(history, base_run) : fork;
    int64_t tried = nearest_with_software(history, run, from);
    if (tried == WW_OFF_MAIN)
        return unknown;
    for (const ww_change *step = on_main->at; step < on_main->at + on_main->count; step++) {
        if (!lies_between(history, step, run, from, tried))
            continue;
        /* Main's code changed at the same time, so its step does not tell the two apart. */
        if (step->cause != WW_CAUSE_ENVIRONMENT || !(step->before > 0 && step->after > 0))
            return unknown;
        factor *= tried > from ? step->after / step->before : step->before / step->after;
    }
    scale_others(trend, run, factor);
    return WW_SOFTWARE_ALLOWED_FOR;
}
