/* Fits the model to a series, and keeps the cuts that stand up to scrutiny. */
#include "server/judge/detect/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"

/* Two runs that are both about 13 deviations off. */
#define BEYOND_ANY_DISTURBANCE 18.0

/* That of a series whose code stays the same at half of the other commits. */
#define TELLING_SUSPICION 2.0

static void join_with_previous(ww_fit *fit, size_t segment)
{
    ww_span *at = fit->segments.at;

    at[segment - 1].end = at[segment].end;
    fit->segments.count--;
    memmove(&at[segment], &at[segment + 1], (fit->segments.count - segment) * sizeof *at);
}

static bool has_code_of_its_own(const ww_fit *fit, ww_span span)
{
    return ww_suspicion(fit, span.first) >= TELLING_SUSPICION && fit->points[span.end].altered;
}

/* Whether a segment between two others is a short excursion that nothing explains. */
static bool is_spike(const ww_fit *fit, size_t segment)
{
    const ww_span *span = &fit->segments.at[segment];
    size_t runs = ww_span_size(*span);

    if (runs > 2 || has_code_of_its_own(fit, *span) ||
        (runs == 2 && ww_evidence(fit, span[-1], *span) > BEYOND_ANY_DISTURBANCE))
        return false;
    double level = ww_span_level(fit, *span);
    return (level > ww_span_level(fit, span[-1])) == (level > ww_span_level(fit, span[1]));
}

static void absorb_spikes(ww_fit *fit)
{
    for (size_t s = 1; s + 1 < fit->segments.count; s++) {
        if (!is_spike(fit, s))
            continue;
        const ww_span *span = &fit->segments.at[s];
        double level = fit->levels[span->first];
        bool nearer_to_next =
            fabs(level - ww_span_level(fit, span[1])) < fabs(level - ww_span_level(fit, span[-1]));

        join_with_previous(fit, s + nearer_to_next);
        s--;
    }
}

/* The newest commit gets a hearing even where it is too little to pay for a cut. */
static void cut_before_newest_commit(ww_fit *fit)
{
    ww_span *last = &fit->segments.at[fit->segments.count - 1];
    size_t first = fit->count - 1;

    while (!ww_begins_commit(fit, first))
        first--;
    if (first > last->first) {
        last->end = first;
        fit->segments.at[fit->segments.count++] = (ww_span){first, fit->count};
    }
}

/* The segment whose cut has the least evidence among those with too little, or 0. */
static size_t weakest_cut(const ww_fit *fit)
{
    double least = INFINITY;
    size_t weakest = 0;

    for (size_t s = 1; s < fit->segments.count; s++) {
        const ww_span *span = &fit->segments.at[s];
        ww_judgement cut = ww_judge_cut(fit, span[-1], *span);

        if (cut.verdict == WW_VERDICT_SAME && cut.evidence < least) {
            least = cut.evidence;
            weakest = s;
        }
    }
    return weakest;
}

static void drop_weak_cuts(ww_fit *fit)
{
    for (size_t segment; (segment = weakest_cut(fit));)
        join_with_previous(fit, segment);
}

static double usual_movers(const ww_point *points, size_t count)
{
    double *movers = ww_alloc(count, sizeof *movers);

    for (size_t i = 0; i < count; i++)
        movers[i] = points[i].movers;
    double usual = ww_median(movers, count);
    free(movers);
    return usual;
}

ww_fit ww_fit_series(const ww_point *points, size_t count, const ww_sensitivity *sensitivity)
{
    ww_fit fit = {.points = points, .count = count, .sensitivity = *sensitivity};

    fit.levels = ww_alloc(count, sizeof *fit.levels);
    fit.deviations = ww_alloc(count, sizeof *fit.deviations);
    fit.segments.at = ww_alloc(count, sizeof *fit.segments.at);
    fit.usual_movers = usual_movers(points, count);

    /* Noise and steps each hide the other, so a rough fit comes first. */
    ww_cards_from_switches(&fit);
    ww_noise_from_differences(&fit);
    ww_partition(&fit);
    absorb_spikes(&fit);
    drop_weak_cuts(&fit);

    ww_cards_from_segments(&fit);
    ww_noise_from_segments(&fit);
    ww_partition(&fit);
    absorb_spikes(&fit);
    drop_weak_cuts(&fit);
    cut_before_newest_commit(&fit);
    drop_weak_cuts(&fit);
    return fit;
}

void ww_fit_free(ww_fit *fit)
{
    free(fit->levels);
    free(fit->deviations);
    free(fit->segments.at);
    *fit = (ww_fit){0};
}
