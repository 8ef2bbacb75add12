/* Turns the cuts of a fit into the steps that are worth reporting. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/detect/exact.h"
#include "server/judge/detect/fit.h"

static double rise_at(const ww_fit *fit, size_t segment)
{
    const ww_span *span = &fit->segments.at[segment];

    return ww_span_level(fit, *span) - ww_span_level(fit, span[-1]);
}

/* Describes the cut before `segment`, or a drift that begins with it. Returns the segment in which
 * the step is complete. */
static size_t describe_step(const ww_fit *fit, size_t segment, ww_step *step)
{
    const ww_span *span = &fit->segments.at[segment];
    bool rises = rise_at(fit, segment) > 0;
    size_t last = segment;

    while (last + 1 < fit->segments.count && (rise_at(fit, last + 1) > 0) == rises)
        last++;
    for (; last >= segment; last--)
        if (ww_find_drift(fit, segment - 1, last - segment + 2, step))
            return last;
    *step = (ww_step){span->first - 1, span->first, ww_span_level(fit, span[-1]),
                      ww_span_level(fit, *span)};
    return segment;
}

ww_steps ww_find_steps(const ww_point *points, size_t count, const ww_sensitivity *sensitivity)
{
    ww_steps steps = {0};

    if (count < 2)
        return steps;
    if (ww_is_exact(points, count, sensitivity))
        return ww_find_exact_steps(points, count, sensitivity->floor);
    ww_fit fit = ww_fit_series(points, count, sensitivity);
    for (size_t segment = 1; segment < fit.segments.count; segment++) {
        ww_span before = fit.segments.at[segment - 1];
        ww_step step;

        segment = describe_step(&fit, segment, &step);
        ww_span after = fit.segments.at[segment];
        if (!ww_is_reportable(&fit, step.after - step.before, before, after))
            continue;
        step.noise = fit.noise;
        step.confirmed = ww_judge_cut(&fit, before, after).verdict == WW_VERDICT_CONFIRMED;
        *WW_PUSH(&steps) = step;
    }
    ww_fit_free(&fit);
    return steps;
}

static ww_span last_segment(const ww_fit *fit)
{
    return fit->segments.at[fit->segments.count - 1];
}

ww_difference ww_compare_ends(const ww_point *points, size_t split, size_t count,
                              const ww_sensitivity *sensitivity)
{
    if (ww_is_exact(points, count, sensitivity))
        return ww_compare_exactly(&points[split - 1], &points[count - 1], sensitivity->floor);
    /* What comes after the split helps to learn the noise, but has no say in the base's level. */
    ww_fit base = ww_fit_series(points, split, sensitivity);
    ww_fit fit = ww_fit_series(points, count, sensitivity);
    ww_span before = last_segment(&base), after = {WW_MAX(split, last_segment(&fit).first), count};
    ww_difference difference = {WW_VERDICT_SAME, ww_span_level(&fit, before),
                                ww_span_level(&fit, after), fit.noise};

    if (ww_is_reportable(&fit, difference.after - difference.before, before, after))
        difference.verdict = ww_judge_cut(&fit, before, after).verdict;
    bool large = fabs(expm1(difference.after - difference.before)) >=
                 fmax(WW_LARGE_DIFFERENCE, sensitivity->floor);
    if (difference.verdict == WW_VERDICT_SAME && (large || !ww_noise_is_known(points, count)))
        difference.verdict = WW_VERDICT_UNKNOWN;
    ww_fit_free(&base);
    ww_fit_free(&fit);
    return difference;
}

bool ww_step_is_undone(const ww_step *step, double level, double floor)
{
    double rise = step->after - step->before;
    double left = copysign(1, rise) * (level - step->before);

    return left < fmin(fabs(rise) / 2, fmax(floor, 2 * step->noise));
}
