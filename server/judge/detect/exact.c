#include "server/judge/detect/exact.h"

#include <math.h>

#include "core/base/alloc.h"

/* Equal samples can show this much spread, from the rounding of their mean. */
#define ROUNDING 1e-12

bool ww_is_exact(const ww_point *points, size_t count, const ww_sensitivity *sensitivity)
{
    bool repeated = false; /* the value of the previous point */

    if (!sensitivity->may_be_exact)
        return false;
    for (size_t i = 0; i < count; i++) {
        bool same = i && points[i].level == points[i - 1].level;

        if (points[i].spread > ROUNDING ||
            (i && !same && (!repeated || points[i].commit == points[i - 1].commit)))
            return false;
        repeated = same || points[i].spread <= ROUNDING;
    }
    return true;
}

ww_difference ww_compare_exactly(const ww_point *before, const ww_point *after, double floor)
{
    double rise = after->level - before->level;
    bool counts = rise != 0 && fabs(expm1(rise)) >= floor - ROUNDING;

    return (ww_difference){counts ? WW_VERDICT_CONFIRMED : WW_VERDICT_SAME, before->level,
                           after->level, 0};
}

ww_steps ww_find_exact_steps(const ww_point *points, size_t count, double floor)
{
    ww_steps steps = {0};
    size_t base = 0; /* the last point at the level that the previous step reached */

    for (size_t i = 1; i < count; i++) {
        /* Steps under the floor add up to a gradual one. */
        const ww_point *newest = &points[i], *previous = &points[i - 1];

        if (ww_compare_exactly(previous, newest, floor).verdict == WW_VERDICT_CONFIRMED)
            base = i - 1;
        if (ww_compare_exactly(&points[base], newest, floor).verdict == WW_VERDICT_CONFIRMED) {
            *WW_PUSH(&steps) = (ww_step){base, i, points[base].level, newest->level, 0, true};
            base = i;
        } else if (newest->level == points[base].level) {
            base = i;
        }
    }
    return steps;
}
