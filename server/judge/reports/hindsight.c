/* What main's later results say about the merge base of a branch. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/judge/analysis/identity.h"
#include "server/judge/analysis/windows.h"
#include "server/judge/reports/builder.h"

/* Two levels that are this many deviations apart, or less, may be one. */
#define SAME_LEVEL_DEVIATIONS 3.0

enum {
    LONGEST_SPIKE = 2 /* in commits */
};

static bool still_stands(const ww_trend *trend, int64_t base, const ww_changes *on_main,
                         const ww_change *step)
{
    for (size_t i = 0; i < on_main->count; i++) {
        const ww_change *other = &on_main->at[i];
        bool began = ww_trend_position(trend, other->previous_run) < base ||
                     ww_trend_position(trend, other->run) <= base;

        if (!other->withdrawn && began && ww_is_same_change(trend, other, step))
            return true;
    }
    return false;
}

void ww_drop_spike_at_base(ww_trend *trend, int64_t base, const ww_changes *on_main)
{
    size_t end = ww_trend_find(trend, base + 1), first = end;
    ww_changes found = {0};

    if (!end || !ww_trend_is_ok(trend, end - 1))
        return;
    ww_examine(trend, ww_window_before(trend, end), end, &found);
    for (size_t i = 0; i < found.count; i++) {
        const ww_change *step = &found.at[i];

        if (step->kind == WW_CHANGE_STEP && !step->gradual && !step->tail)
            first = still_stands(trend, base, on_main, step)
                        ? end
                        : ww_trend_find(trend, ww_trend_position(trend, step->run));
    }
    free(found.at);
    if (!first || end - first > LONGEST_SPIKE || !ww_trend_is_ok(trend, first - 1))
        return;
    memmove(&trend->commits.at[first], &trend->commits.at[end],
            (trend->commits.count - end) * sizeof *trend->commits.at);
    trend->commits.count -= end - first;
}

static bool ends_alike(const ww_change *a, const ww_change *b, double floor)
{
    if (a->kind != b->kind || a->worse != b->worse || a->tail != b->tail || a->status != b->status)
        return false;
    return a->kind != WW_CHANGE_STEP || a->after == b->after ||
           fabs(a->after / b->after - 1) < fmax(floor, SAME_LEVEL_DEVIATIONS * a->noise);
}

bool ww_may_be_inherited(const ww_trend *trend, int64_t base, const ww_changes *on_main,
                         const ww_change *change)
{
    if (base == WW_OFF_MAIN || ww_trend_position(trend, change->previous_run) == base)
        return false;
    for (size_t i = 0; i < on_main->count; i++) {
        const ww_change *other = &on_main->at[i];

        if (!other->withdrawn && ends_alike(change, other, trend->sensitivity.floor) &&
            ww_trend_position(trend, other->previous_run) < base &&
            ww_trend_position(trend, other->run) > base)
            return true;
    }
    return false;
}
