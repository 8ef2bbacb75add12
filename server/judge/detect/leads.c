/* Finds where a rival policy was faster, from the differences between results measured together. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/detect/fit.h"

static bool ever_leads(const ww_point *points, const ww_point *rivals, size_t count, double floor)
{
    for (size_t i = 0; i < count; i++)
        if (expm1(points[i].level - rivals[i].level) >= floor)
            return true;
    return false;
}

static ww_point difference(const ww_point *point, const ww_point *rival)
{
    return (ww_point){
        .commit = point->commit,
        .level = point->level - rival->level,
        .spread = hypot(point->spread, rival->spread),
        .round_error = hypot(point->round_error, rival->round_error),
        .fastest = NAN,
        .sampling_error = NAN, /* a disturbance can move a difference either way */
        .code = rival->code == WW_CODE_CHANGED ? rival->code : point->code,
    };
}

/* While the rival has the same parameters it has the same samples, and the differences show no
 * noise at all. The series' own noise still does. */
static void keep_noise_above_own(ww_fit *fit, const ww_point *points)
{
    ww_fit own = ww_fit_series(points, fit->count, &fit->sensitivity);

    fit->noise = fmax(fit->noise, own.noise);
    for (size_t i = 0; i < fit->count; i++) {
        fit->noises[i] = fmax(fit->noises[i], own.noises[i]);
        fit->deviations[i] = fmax(fit->deviations[i], own.deviations[i]);
    }
    ww_fit_free(&own);
}

/* Takes the stretch of segments from `segment` on in which the rival leads, which may be empty.
 * Returns the segment after it. */
static size_t take_stretch(const ww_fit *fit, size_t segment, ww_leads *leads)
{
    ww_lead lead = {.first = fit->segments.at[segment].first};
    double evidence = 0;

    for (; segment < fit->segments.count; segment++) {
        ww_span span = fit->segments.at[segment];
        double level = ww_span_level(fit, span);

        if (level <= 0 || !ww_is_reportable(fit, level, span, span))
            break;
        evidence += ww_span_cost(fit, span, 0) - ww_span_cost(fit, span, level);
        lead.lead = level;
        lead.end = span.end;
    }
    evidence += fmin(evidence, WW_CODE_CHANGE_EVIDENCE);
    ww_verdict verdict = ww_weigh(fit, evidence, fit->count - lead.first);
    lead.confirmed = verdict == WW_VERDICT_CONFIRMED;
    if (verdict != WW_VERDICT_SAME)
        *WW_PUSH(leads) = lead;
    return segment;
}

ww_leads ww_find_leads(const ww_point *points, const ww_point *rivals, size_t count,
                       const ww_sensitivity *sensitivity)
{
    ww_leads leads = {0};

    if (!ever_leads(points, rivals, count, sensitivity->floor))
        return leads;
    ww_point *differences = ww_alloc(count, sizeof *differences);
    for (size_t i = 0; i < count; i++)
        differences[i] = difference(&points[i], &rivals[i]);
    ww_fit fit = ww_fit_series(differences, count, sensitivity);
    keep_noise_above_own(&fit, points);
    for (size_t segment = 0; segment < fit.segments.count; segment++)
        segment = take_stretch(&fit, segment, &leads);
    ww_fit_free(&fit);
    free(differences);
    return leads;
}
