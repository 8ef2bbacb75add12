/* A series can become far noisier from one night to the next. Its noise over a whole window would
 * take weeks to show that, so such a stretch gets a noise of its own. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* A difference between successive runs is large from this many deviations of one run. */
#define LARGE_DEVIATIONS 4.5

/* For normal noise, the first quartile of the sizes of those differences is 0.45 deviations. */
#define DEVIATIONS_PER_QUARTILE 2.2

/* An estimate from few runs that is too low costs more than one that is too high. */
#define CAUTION 4.0

enum {
    /* A series turns noisy where this many successive differences hold that many large ones, and
     * stays so with fewer. At least two must go each way, which no staircase or drift gives. */
    DIFFERENCES = 10,
    LARGE_TO_BEGIN = 6,
    LARGE_TO_GO_ON = 4,
    LARGE_EACH_WAY = 2,
};

/* 1 or -1 if the series rose or fell far at point `i` with no new code, and else 0. */
static int large_move(const ww_fit *fit, double large, size_t i)
{
    double difference = fit->levels[i] - fit->levels[i - 1];

    if (fabs(difference) < large || ww_code_changed(fit, i))
        return 0;
    return difference > 0 ? 1 : -1;
}

static bool is_noisy_from(const ww_fit *fit, double large, size_t first, bool was_noisy)
{
    int rises = 0, falls = 0;

    for (size_t i = first; i < first + DIFFERENCES; i++) {
        rises += large_move(fit, large, i) > 0;
        falls += large_move(fit, large, i) < 0;
    }
    if (was_noisy)
        return rises + falls >= LARGE_TO_GO_ON;
    return rises + falls >= LARGE_TO_BEGIN && WW_MIN(rises, falls) >= LARGE_EACH_WAY;
}

static void give_own_noise(ww_fit *fit, double large, ww_span stretch)
{
    while (!large_move(fit, large, stretch.first))
        stretch.first++;
    while (stretch.end < fit->count && !large_move(fit, large, stretch.end - 1))
        stretch.end--;
    size_t count = ww_span_size(stretch);
    double *distances = ww_alloc(count, sizeof *distances);

    for (size_t k = 0, i = stretch.first; k < count; k++, i++)
        distances[k] = fabs(fit->levels[i] - fit->levels[i - 1]) / M_SQRT2;
    double noise = ww_clipped_deviation(distances, count, ww_median(distances, count)) *
                   (1 + CAUTION / (double)count);
    for (size_t i = stretch.first; i < stretch.end; i++)
        fit->noises[i] = fmax(fit->noise, noise);
    free(distances);
}

/* The noise over the whole series includes its noisy stretches. The smallest differences do not. */
static double quiet_noise(const ww_fit *fit)
{
    double *differences = ww_alloc(fit->count, sizeof *differences);

    for (size_t i = 1; i < fit->count; i++)
        differences[i - 1] = fabs(fit->levels[i] - fit->levels[i - 1]);
    ww_sort(differences, fit->count - 1);
    double noise = DEVIATIONS_PER_QUARTILE * ww_quantile(differences, fit->count - 1, 0.25);
    free(differences);
    return fmax(ww_timer_noise(fit->sensitivity.floor), fmin(fit->noise, noise));
}

void ww_find_noisy_stretches(ww_fit *fit)
{
    ww_span stretch = {0};

    for (size_t i = 0; i < fit->count; i++)
        fit->noises[i] = fit->noise;
    if (fit->count <= DIFFERENCES)
        return;
    double large = LARGE_DEVIATIONS * quiet_noise(fit);
    for (size_t first = 1; first + DIFFERENCES <= fit->count; first++) {
        if (!is_noisy_from(fit, large, first, first < stretch.end))
            continue;
        if (stretch.end && first > stretch.end)
            give_own_noise(fit, large, stretch);
        if (first > stretch.end)
            stretch.first = first;
        stretch.end = first + DIFFERENCES;
    }
    if (stretch.end)
        give_own_noise(fit, large, stretch);
}
