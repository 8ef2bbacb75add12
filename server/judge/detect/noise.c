/* How far a series' level moves between runs of the same code. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* Samples within a process miss what differs between processes and nights. Until history shows
 * that, it is taken as a share of the samples' spread on top of a base. */
#define SHARE_OF_SPREAD 0.5
#define BASE_NOISE 0.004
#define NOISE_WITHOUT_SPREAD 0.03

/* With this many distances, history counts as much as that expectation. */
#define EVEN_TRUST_DISTANCES 4.0
#define CAUTION 2.0

/* A result whose spread is this many times the usual one was disturbed, and is trusted less. */
#define DISTURBED_SPREAD 1.2
#define DEVIATIONS_PER_EXCESS_SPREAD 3.0

/* In the recordings of tests/measure, no disturbance slowed even the fastest launch by this much.
 */
#define MOST_DISTURBED_FASTEST 0.25

/* Samples that spread more for good make the level less certain too, by this share. */
#define SHARE_OF_LASTING_SPREAD 0.05

/* Distances count for at most this many deviations, so that spikes do not hide steps. */
#define CLIP 3.0

/* Identical values do not prove that there is no noise, only that the timer cannot show it. A lower
 * floor says that the timer is finer. */
#define TIMER_NOISE 0.001
#define TIMER_NOISE_PER_FLOOR 0.1
#define LEAST_NOISE 1e-5

#define DEVIATIONS_PER_MEDIAN_DISTANCE 1.4826

enum {
    /* How many runs' worth of weight the expectation from the samples has. */
    EXPECTATION_WEIGHT = 2,
    CLIP_ITERATIONS = 3,
    /* Fewer distances than this say next to nothing. */
    TELLING_DISTANCES = 3,
    SHORT_HISTORY = 12,
};

typedef struct {
    double spread, round_error;
} spreads;

static double median_of_known(double *values, size_t count)
{
    size_t known = 0;

    for (size_t i = 0; i < count; i++)
        if (!isnan(values[i]))
            values[known++] = values[i];
    return known ? ww_median(values, known) : NAN;
}

static spreads usual_spreads(const ww_fit *fit)
{
    double *values = ww_alloc(fit->count, sizeof *values);
    spreads usual;

    for (size_t i = 0; i < fit->count; i++)
        values[i] = fit->points[i].spread;
    usual.spread = median_of_known(values, fit->count);
    for (size_t i = 0; i < fit->count; i++)
        values[i] = fit->points[i].round_error;
    usual.round_error = median_of_known(values, fit->count);
    free(values);
    return usual;
}

static double expected_noise(spreads usual)
{
    if (isnan(usual.spread))
        return NOISE_WITHOUT_SPREAD;
    if (isnan(usual.round_error))
        return hypot(BASE_NOISE, SHARE_OF_SPREAD * usual.spread);
    /* Rounds measure what the share guesses at, but a few of them can agree by chance. */
    return hypot(BASE_NOISE, fmax(usual.round_error, SHARE_OF_SPREAD / 2 * usual.spread));
}

/* 0 where either is unknown. */
static double excess(double spread, double usual)
{
    return fmax(0, spread - DISTURBED_SPREAD * usual);
}

/* Whether a result is slower for certain, however its samples spread. A disturbance slows some
 * launches a lot, but the fastest only a little. */
static bool is_slower_throughout(const ww_fit *fit, size_t i)
{
    return i && fit->points[i].fastest > fit->points[i - 1].level + MOST_DISTURBED_FASTEST;
}

/* The spread that is the series' own at point `i`, if that is more than `usual`. A wider spread is
 * no disturbance if the run before or after has it too, or if it came with new code. */
static double own_spread(const ww_fit *fit, size_t i, double usual)
{
    const ww_point *point = &fit->points[i];
    double beside = fmax(i ? point[-1].spread : 0, i + 1 < fit->count ? point[1].spread : 0);

    if (ww_code_singles_out(fit, i) || is_slower_throughout(fit, i))
        return fmax(usual, point->spread);
    return fmax(usual, fmin(point->spread, beside));
}

double ww_timer_noise(double floor)
{
    return fmax(LEAST_NOISE, fmin(TIMER_NOISE, TIMER_NOISE_PER_FLOOR * floor));
}

static void set_noise(ww_fit *fit, double noise, spreads usual)
{
    fit->noise = fmax(noise, ww_timer_noise(fit->sensitivity.floor));
    ww_find_noisy_stretches(fit);
    for (size_t i = 0; i < fit->count; i++) {
        const ww_point *point = &fit->points[i];
        double own = own_spread(fit, i, usual.spread);
        double disturbance = fmax(DEVIATIONS_PER_EXCESS_SPREAD * excess(point->spread, own),
                                  excess(point->round_error, usual.round_error));

        fit->deviations[i] = hypot(
            fit->noises[i], fmax(disturbance, SHARE_OF_LASTING_SPREAD * excess(own, usual.spread)));
    }
}

void ww_noise_from_differences(ww_fit *fit)
{
    spreads usual = usual_spreads(fit);
    double *guesses = ww_alloc(fit->count + EXPECTATION_WEIGHT, sizeof *guesses);
    size_t count = 0;

    while (count < EXPECTATION_WEIGHT)
        guesses[count++] = expected_noise(usual);
    for (size_t i = 1; i < fit->count; i++) {
        double difference = fabs(fit->levels[i] - fit->levels[i - 1]);

        /* A short history may be nothing but retunings. */
        if (!ww_code_changed(fit, i) || fit->count > SHORT_HISTORY)
            guesses[count++] = DEVIATIONS_PER_MEDIAN_DISTANCE * difference / M_SQRT2;
    }
    /* The lower median: between the two there may be a step. */
    ww_sort(guesses, count);
    set_noise(fit, guesses[(count - 1) / 2], usual);
    free(guesses);
}

double ww_clipped_deviation(const double *distances, size_t count, double deviation)
{
    for (int iteration = 0; iteration < CLIP_ITERATIONS; iteration++) {
        double squares = 0;

        for (size_t i = 0; i < count; i++)
            squares += pow(fmin(distances[i], CLIP * deviation), 2);
        deviation = sqrt(squares / (double)count);
    }
    return deviation;
}

/* Returns how many there are. A level lies nearer to its own points than the true one does, which
 * the distances make up for. */
static size_t distances_to_levels(const ww_fit *fit, double *distances)
{
    size_t count = 0;

    for (size_t s = 0; s < fit->segments.count; s++) {
        ww_span span = fit->segments.at[s];

        /* The newest commit is being judged, so it must not widen the noise that it is judged by.
         */
        while (span.end > span.first &&
               fit->points[span.end - 1].commit == fit->points[fit->count - 1].commit &&
               ww_span_size(span) > TELLING_DISTANCES + 1)
            span.end--;
        double size = (double)ww_span_size(span);
        if (size < 2)
            continue;
        double level = ww_span_level(fit, span);
        for (size_t i = span.first; i < span.end; i++)
            distances[count++] = fabs(fit->levels[i] - level) * sqrt(size / (size - 1));
    }
    return count;
}

void ww_noise_from_segments(ww_fit *fit)
{
    spreads usual = usual_spreads(fit);
    double *distances = ww_alloc(fit->count, sizeof *distances);
    size_t count = distances_to_levels(fit, distances);
    double noise = expected_noise(usual);

    if (count) {
        double trust = 1 / (1 + pow(EVEN_TRUST_DISTANCES / (double)count, 2));

        noise += trust * (ww_clipped_deviation(distances, count, fit->noise) - noise);
    }
    /* In a short history, segments can swallow noise that the differences still show. */
    if (count < SHORT_HISTORY)
        noise = fmax(noise, fit->noise);
    /* An estimate that is too low costs more than one that is too high. */
    noise *= 1 + CAUTION / ((double)count + EVEN_TRUST_DISTANCES);
    set_noise(fit, noise, usual);
    free(distances);
}

bool ww_noise_is_known(const ww_point *points, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isnan(points[i].spread))
            return true;
    return count > TELLING_DISTANCES + 1;
}
