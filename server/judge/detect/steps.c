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

/* The verdict of the evidence, held back while the step may be one of the series' excursions. */
static ww_verdict judge_step(const ww_fit *fit, ww_span before, ww_span after)
{
    ww_verdict verdict = ww_judge_cut(fit, before, after).verdict;
    ww_span since = {after.first, fit->count};

    if (verdict != WW_VERDICT_CONFIRMED || ww_is_beyond_excursions(fit, before, after) ||
        (after.end < fit->count && ww_is_beyond_excursions(fit, before, since)))
        return verdict;
    bool large =
        fabs(ww_span_level(fit, after) - ww_span_level(fit, before)) >= WW_LARGE_DIFFERENCE;
    size_t trial = large ? WW_LONGEST_TRIAL : WW_DECIDING_RUNS;

    return ww_span_size(since) < trial ? WW_VERDICT_PROVISIONAL : WW_VERDICT_SAME;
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
        ww_verdict verdict = judge_step(&fit, before, after);
        step.noise = fit.noises[after.end - 1];
        step.confirmed = verdict == WW_VERDICT_CONFIRMED;
        if (verdict != WW_VERDICT_SAME)
            *WW_PUSH(&steps) = step;
    }
    steps.flakiness = ww_count_excursions(&fit, count);
    ww_fit_free(&fit);
    return steps;
}

static ww_span last_segment(const ww_fit *fit)
{
    return fit->segments.at[fit->segments.count - 1];
}

/* Whether more than half of the runs in the span differ from `level` by a large amount, one way. A
 * spike and one clean rerun do not. */
static bool mostly_differs(const ww_fit *fit, ww_span span, double level)
{
    double large = fmax(WW_LARGE_DIFFERENCE, fit->sensitivity.floor);
    size_t above = 0, below = 0;

    for (size_t i = span.first; i < span.end; i++) {
        above += expm1(fit->levels[i] - level) >= large;
        below += expm1(fit->levels[i] - level) <= -large;
    }
    return 2 * WW_MAX(above, below) > ww_span_size(span);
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
        difference.verdict = judge_step(&fit, before, after);
    if (difference.verdict == WW_VERDICT_SAME &&
        (mostly_differs(&fit, after, difference.before) || !ww_noise_is_known(points, count)))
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
