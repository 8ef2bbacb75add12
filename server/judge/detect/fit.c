/* Fits the model to a series, and keeps the cuts that stand up to scrutiny. */
#include "server/judge/detect/fit.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"

/* Two runs that are both about 13 deviations off. */
#define BEYOND_ANY_DISTURBANCE 18.0

/* A run that is at one level and about 6 deviations from another. */
#define CLEARLY_BACK 6.0

static void join_with_previous(ww_fit *fit, size_t segment)
{
    ww_span *at = fit->segments.at;

    at[segment - 1].end = at[segment].end;
    fit->segments.count--;
    memmove(&at[segment], &at[segment + 1], (fit->segments.count - segment) * sizeof *at);
}

static bool has_code_of_its_own(const ww_fit *fit, ww_span span)
{
    return ww_code_singles_out(fit, span.first) && ww_code_changed(fit, span.end);
}

/* Whether a segment between two others is an excursion that nothing explains, and that ended before
 * it could be confirmed. */
static bool is_spike(const ww_fit *fit, size_t segment)
{
    const ww_span *span = &fit->segments.at[segment];
    size_t runs = ww_span_size(*span);
    double level = ww_span_level(fit, *span);

    if ((level > ww_span_level(fit, span[-1])) != (level > ww_span_level(fit, span[1])) ||
        has_code_of_its_own(fit, *span))
        return false;
    if (runs == 1 || (runs == 2 && ww_evidence(fit, span[-1], *span) <= BEYOND_ANY_DISTURBANCE))
        return true;
    return runs < WW_DECIDING_RUNS && !ww_is_beyond_excursions(fit, span[-1], *span);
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

/* Slow, clean, slow is a spike and then a step, though a step with one fast run fits as well. The
 * first commit must not get the blame, nor its triage cover the step. */
static void move_cuts_past_spikes(ww_fit *fit)
{
    for (ww_span *span = fit->segments.at + 1; span < fit->segments.at + fit->segments.count;
         span++) {
        size_t second = span->first + 1;

        if (ww_span_size(*span) < 3 || ww_code_singles_out(fit, span->first) ||
            !ww_begins_commit(fit, second) || !ww_begins_commit(fit, second + 1))
            continue;
        if (ww_point_cost(fit, second, ww_span_level(fit, *span)) >
            ww_point_cost(fit, second, ww_span_level(fit, span[-1])) + CLEARLY_BACK)
            span[-1].end = span->first = second + 1;
    }
}

/* A cut before the newest commit is always weighed, even if the partition did not choose it. */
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

static void note_usual_run(ww_fit *fit)
{
    double *jumps = ww_alloc(fit->count, sizeof *jumps),
           *sizes = ww_alloc(fit->count, sizeof *sizes);
    size_t known = 0;

    for (const ww_point *point = fit->points; point < fit->points + fit->count; point++) {
        jumps[known] = point->jumps_in_run;
        sizes[known] = point->run_size;
        known += point->run_size > 0 && point->code != WW_CODE_CHANGED;
    }
    /* In fewer runs, the jumps may all be real steps. */
    if (known >= WW_DECIDING_RUNS) {
        fit->usual_jumps = ww_median(jumps, known);
        fit->usual_run_size = ww_median(sizes, known);
    }
    free(jumps);
    free(sizes);
}

/* It leaves out one change of code, which is the one that is being weighed. */
static double code_change_share(const ww_fit *fit)
{
    double commits = 0, changed = 0;

    for (size_t i = 1; i < fit->count; i++) {
        commits += ww_begins_commit(fit, i);
        changed += ww_code_changed(fit, i);
    }
    return changed > 1 ? (changed - 1) / fmax(commits, changed) : 0;
}

ww_fit ww_fit_series(const ww_point *points, size_t count, const ww_sensitivity *sensitivity)
{
    ww_fit fit = {.points = points, .count = count, .sensitivity = *sensitivity};

    fit.levels = ww_alloc(count, sizeof *fit.levels);
    fit.deviations = ww_alloc(count, sizeof *fit.deviations);
    fit.segments.at = ww_alloc(count, sizeof *fit.segments.at);
    fit.noises = ww_alloc(count, sizeof *fit.noises);
    fit.code_change_share = code_change_share(&fit);
    note_usual_run(&fit);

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
    move_cuts_past_spikes(&fit);
    cut_before_newest_commit(&fit);
    drop_weak_cuts(&fit);
    return fit;
}

void ww_fit_free(ww_fit *fit)
{
    free(fit->levels);
    free(fit->noises);
    free(fit->deviations);
    free(fit->segments.at);
    *fit = (ww_fit){0};
}
