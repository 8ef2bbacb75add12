#include "server/judge/analysis/fixes.h"

#include "core/run/stats.h"
#include "server/judge/analysis/sample.h"

enum {
    /* The commits whose median shows where a series stands now. */
    RECENT_COMMITS = 8
};

/* The direction of the scale does not matter to this question. */
static bool is_back_at(const ww_trend *trend, const ww_change *change, double value)
{
    ww_scale scale = {0};

    ww_scale_add_value(&scale, change->before);
    ww_scale_add_value(&scale, change->after);
    ww_scale_add_value(&scale, value);
    ww_step step = {.before = ww_scale_level(&scale, change->before),
                    .after = ww_scale_level(&scale, change->after),
                    .noise = change->noise};
    return ww_step_is_undone(&step, ww_scale_level(&scale, value),
                             change->tail ? WW_TAIL_FLOOR : trend->sensitivity.floor);
}

static int64_t fixed_by_later_step(const ww_trend *trend, const ww_change *change,
                                   const ww_change *end)
{
    for (const ww_change *later = change + 1; later < end; later++) {
        if (later->kind != WW_CHANGE_STEP || later->tail != change->tail)
            continue;
        if (later->worse != change->worse && is_back_at(trend, change, later->after))
            return later->run;
        if (is_back_at(trend, change, later->before))
            return later->previous_run;
    }
    return 0;
}

/* A series can also come back in steps that are each too small to report. */
static int64_t fixed_lately(const ww_trend *trend, const ww_change *change)
{
    int64_t began = ww_trend_position(trend, change->run), oldest = 0;
    double values[RECENT_COMMITS];
    size_t count = 0;

    for (size_t commit = trend->commits.count;
         commit-- && count < RECENT_COMMITS && trend->commits.at[commit].place > began;) {
        const ww_measurement *result = ww_trend_newest(trend, commit);

        if (ww_trend_is_ok(trend, commit)) {
            values[count++] = change->tail ? ww_tail_value(result) : ww_measurement_value(result);
            oldest = result->run;
        }
    }
    return count == RECENT_COMMITS && is_back_at(trend, change, ww_median(values, count)) ? oldest
                                                                                          : 0;
}

void ww_mark_ended_changes(const ww_trend *trend, ww_changes *changes)
{
    size_t count = trend->commits.count;
    int64_t gone =
        count && ww_trend_is_gap(trend, count - 1) ? ww_trend_newest(trend, count - 1)->run : 0;

    for (size_t i = 0; i < changes->count; i++) {
        ww_change *change = &changes->at[i];

        if (change->kind == WW_CHANGE_STEP) {
            change->fixed_run = fixed_by_later_step(trend, change, changes->at + changes->count);
            if (!change->fixed_run)
                change->fixed_run = fixed_lately(trend, change);
        }
        if (!change->fixed_run && change->kind != WW_CHANGE_MISSING)
            change->fixed_run = gone;
    }
}
