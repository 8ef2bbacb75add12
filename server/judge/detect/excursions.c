/* Real series jump and come back, for one run or for several. A step is confirmed only once it has
 * gone further or lasted longer than the series' own excursions did. Speed-ups are treated alike,
 * with `sign` -1. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* A machine is unsteady if this share of its series jumps in a usual run, as on shared CI runners.
 * There, even a series that has always been steady may spike tonight. Samples show most
 * disturbances by their spread, so it takes more jumps to distrust a result that has them. */
#define UNSTEADY_SHARE 0.06
#define UNSTEADY_SHARE_WITH_SAMPLES 0.25
#define FEWEST_UNSTEADY_JUMPS 2.0

/* Such a machine also wanders for days. A step must clear the series' recent levels by this much
 * after SETTLING_RUNS runs, and by less with every further run, down to WW_LARGE_DIFFERENCE. */
#define WANDER 0.095

/* An excursion makes a series flaky if it is this many deviations high. */
#define FLAKY_DEVIATIONS 6.0

enum {
    /* No step on an unsteady machine is confirmed by fewer runs, unless its code changed. */
    SETTLING_RUNS = 4,
    /* The runs before a point that give the level from which it may have jumped. */
    BASELINE_RUNS = 8,
    /* The runs before a step whose levels count as recent. */
    RECENT_RUNS = 12,
    /* Of this many runs, one may have fallen back. */
    RUNS_PER_LAPSE = 8,
};

/* How many times as high as any earlier excursion of its length a step of 1, 2 or 3 runs must be.
 * The next spike is often somewhat higher than the highest so far. */
static const double headroom[SETTLING_RUNS - 1] = {3, 1.5, 1.2};

static double lowest(const ww_fit *fit, double sign, size_t first, size_t end)
{
    double level = INFINITY;

    for (size_t i = first; i < end; i++)
        level = fmin(level, sign * fit->levels[i]);
    return level;
}

/* How far the `runs` points from `first` on all lie above the level before them. It is 0 unless the
 * series came back before `end`, and where new code explains the jump. */
static double excursion_height(const ww_fit *fit, double sign, size_t first, size_t runs,
                               size_t end)
{
    size_t from = first - WW_MIN(first, (size_t)BASELINE_RUNS);
    double base = sign * ww_median(&fit->levels[from], first - from);
    double height = lowest(fit, sign, first, first + runs) - base;

    if (height <= 0 || sign * (fit->levels[first] - fit->levels[first - 1]) < height / 2 ||
        lowest(fit, sign, first + runs, end) >= base + height / 2 ||
        ww_code_singles_out(fit, first))
        return 0;
    return height;
}

static double highest_excursion(const ww_fit *fit, double sign, size_t runs, size_t end)
{
    double highest = 0;

    for (size_t first = 1; first + runs < end; first++)
        highest = fmax(highest, excursion_height(fit, sign, first, runs, end));
    return highest;
}

ww_flakiness ww_count_excursions(const ww_fit *fit, size_t end)
{
    double least =
        fmax(fmax(WW_LARGE_DIFFERENCE, fit->sensitivity.floor), FLAKY_DEVIATIONS * fit->noise);
    ww_flakiness found = {0};

    for (size_t first = 1; first + 1 < end; first++) {
        double jump = fit->levels[first] - fit->levels[first - 1];
        double height =
            fabs(jump) < least / 2 ? 0 : excursion_height(fit, copysign(1, jump), first, 1, end);

        if (height >= least) {
            found.excursions++;
            found.largest = fmax(found.largest, height);
        }
    }
    found.flaky = found.excursions >= WW_FLAKY_EXCURSIONS;
    return found;
}

/* The highest level that the series held for `runs` runs in a row within the span. */
static double highest_held(const ww_fit *fit, double sign, ww_span span, size_t runs)
{
    double highest = -INFINITY;

    for (size_t first = span.first; first + runs <= span.end; first++)
        highest = fmax(highest, lowest(fit, sign, first, first + runs));
    return highest;
}

/* The level that nearly all of the `runs` points from `first` on have reached, and the last one
 * too. */
static double level_kept(const ww_fit *fit, double sign, size_t first, size_t runs)
{
    double *sorted = ww_sorted_copy(&fit->levels[first], runs);
    size_t lapses = runs / RUNS_PER_LAPSE;
    double level = sign * sorted[sign > 0 ? lapses : runs - 1 - lapses];

    free(sorted);
    return fmin(level, sign * fit->levels[first + runs - 1]);
}

static bool is_unsteady_machine(const ww_fit *fit)
{
    double share =
        isnan(fit->points[fit->count - 1].spread) ? UNSTEADY_SHARE : UNSTEADY_SHARE_WITH_SAMPLES;

    return fit->usual_jumps >= fmax(FEWEST_UNSTEADY_JUMPS, share * fit->usual_run_size);
}

/* Whether the first few runs of a step lie well above all earlier excursions of their length. */
static bool towers_over_excursions(const ww_fit *fit, double sign, double base, ww_span after)
{
    for (size_t runs = 1; runs < SETTLING_RUNS && runs <= ww_span_size(after); runs++)
        if (lowest(fit, sign, after.first, after.first + runs) - base >=
            headroom[runs - 1] * highest_excursion(fit, sign, runs, after.first))
            return true;
    return false;
}

/* Whether a step has stayed above the series' earlier levels. At first it must clear all the recent
 * ones; later only those that lasted a good part of its own time, so that a second level which
 * comes and goes is no step, but one that stays is. */
static bool outlasts_earlier_levels(const ww_fit *fit, double sign, double base, ww_span after)
{
    size_t most = WW_MIN(ww_span_size(after), (size_t)WW_LONGEST_TRIAL);
    size_t times_as_long = is_unsteady_machine(fit) ? 4 : 2;

    for (size_t runs = SETTLING_RUNS; runs <= most; runs++) {
        bool early = runs == SETTLING_RUNS;
        ww_span past = {early ? after.first - WW_MIN(after.first, (size_t)RECENT_RUNS) : 0,
                        after.first};
        double bar = base;

        if (runs < WW_LONGEST_TRIAL)
            bar = fmax(bar,
                       highest_held(fit, sign, past, early ? 1 : WW_MAX(2, runs / times_as_long)));
        if (is_unsteady_machine(fit))
            bar += fmax(WW_LARGE_DIFFERENCE, WANDER * SETTLING_RUNS / (double)runs);
        if (level_kept(fit, sign, after.first, runs) >= bar)
            return true;
    }
    return false;
}

bool ww_is_beyond_excursions(const ww_fit *fit, ww_span before, ww_span after)
{
    double old = ww_span_level(fit, before);
    double sign = copysign(1, ww_span_level(fit, after) - old), base = sign * old;
    bool steady_machine = !is_unsteady_machine(fit);

    if (ww_code_singles_out(fit, after.first) &&
        (ww_span_size(after) > 1 ||
         sign * fit->levels[after.first] - base >= highest_excursion(fit, sign, 1, after.first)))
        return true;
    if (steady_machine && towers_over_excursions(fit, sign, base, after))
        return true;
    if (steady_machine && !ww_count_excursions(fit, after.first).flaky)
        return ww_span_size(after) >= SETTLING_RUNS;
    return outlasts_earlier_levels(fit, sign, base, after);
}
