/* Tukey and McLaughlin's t-test of a trimmed mean, so that a disturbed round neither makes a change
 * nor hides one. */
#include "server/drive/ab/pairs.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"

/* The chances of an error in one direction, at one look. The series share the first two. */
#define CONFIRMING_CHANCE 0.002
#define PROVISIONAL_CHANCE 0.025
#define MARGIN_CHANCE 0.025
#define WRONG_ANSWER_CHANCE 0.001 /* a bisection needs some ten answers, all right */

enum {
    /* For each so many rounds, the highest and the lowest difference are set aside. */
    ROUNDS_PER_TRIM = 8,
};

typedef struct {
    double mean, error, deviation;
    size_t freedom;
} estimate;

static estimate estimate_from(const double *differences, size_t count, double floor)
{
    double *sorted = ww_sorted_copy(differences, count);
    size_t trim = count / ROUNDS_PER_TRIM, kept = count - 2 * trim;

    double mean = ww_summarize(sorted + trim, kept).mean;
    for (size_t i = 0; i < trim; i++) {
        sorted[i] = sorted[trim];
        sorted[count - 1 - i] = sorted[count - 1 - trim];
    }
    double widening = sqrt((double)(count - 1) / (double)(kept - 1));
    double deviation = fmax(ww_timer_noise(floor), ww_summarize(sorted, count).stddev * widening);
    free(sorted);
    return (estimate){mean, deviation / sqrt((double)kept), deviation, kept - 1};
}

static ww_paired describe(const estimate *of)
{
    return (ww_paired){of->mean, ww_t_quantile(MARGIN_CHANCE, of->freedom) * of->error,
                       of->deviation / M_SQRT2};
}

ww_paired ww_judge_pairs(const double *differences, size_t count, const ww_sensitivity *sensitivity)
{
    estimate found = estimate_from(differences, count, sensitivity->floor);
    double series = (double)WW_MAX(sensitivity->series_count, 1);
    double size = fabs(found.mean), floor = sensitivity->floor;
    double chance = ww_t_tail(size / found.error, found.freedom);
    bool reportable = fabs(expm1(found.mean)) >= floor;
    ww_paired paired = describe(&found);
    /* With few rounds and many series nothing is significant, yet a doubled time must be shown. */
    bool large = size - paired.margin > WW_LARGE_DIFFERENCE;

    if (reportable && chance <= CONFIRMING_CHANCE / series)
        paired.verdict = WW_VERDICT_CONFIRMED;
    else if (reportable && (large || chance <= PROVISIONAL_CHANCE / series))
        paired.verdict = WW_VERDICT_PROVISIONAL;
    else if (size + paired.margin < fmax(WW_LARGE_DIFFERENCE, 2 * floor))
        paired.verdict = WW_VERDICT_SAME;
    /* No number of rounds tells just under the floor from just over it, so ruling out twice the
     * floor is enough. */
    paired.decided =
        paired.verdict == WW_VERDICT_CONFIRMED || (!reportable && size + paired.margin < 2 * floor);
    return paired;
}

ww_paired ww_judge_pairs_against(const double *differences, size_t count, double expected)
{
    double size = fabs(expected);
    estimate found = estimate_from(differences, count, size / 2);
    double along = copysign(1, expected) * found.mean;
    bool present = along >= size / 2;
    ww_paired paired = describe(&found);

    paired.decided = (present ? along : size - along) >
                     ww_t_quantile(WRONG_ANSWER_CHANCE, found.freedom) * found.error;
    if (paired.decided)
        paired.verdict = present ? WW_VERDICT_CONFIRMED : WW_VERDICT_SAME;
    return paired;
}
