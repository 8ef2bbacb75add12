#include "core/run/level.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

#define QUARTILE_RANGE_IN_DEVIATIONS 1.349

enum {
    /* The quartiles of fewer samples lie too close together. */
    SAMPLES_FOR_QUARTILES = 8,
};

static double round_level(const double *samples, size_t count, ww_better better)
{
    double *sorted = ww_sorted_copy(samples, count);
    size_t kept = count < 3 ? count : count * 9 / 10;
    size_t first = better == WW_BETTER_HIGHER ? count - kept : 0;
    double sum = 0;

    for (size_t i = 0; i < kept; i++)
        sum += sorted[first + i];
    /* Equal samples must give that very value, without the rounding errors of their sum. */
    double level = sorted[0] == sorted[count - 1] ? sorted[0] : sum / (double)kept;
    free(sorted);
    return level;
}

static double spread(const ww_summary *summary)
{
    double range = (summary->q3_ns - summary->q1_ns) / fabs(summary->median_ns);

    if (summary->sample_count == 1)
        return NAN;
    if (summary->sample_count >= SAMPLES_FOR_QUARTILES && range >= 0)
        return range / QUARTILE_RANGE_IN_DEVIATIONS;
    return summary->stddev_ns == 0 ? 0 : summary->stddev_ns / fabs(summary->mean_ns);
}

ww_level ww_samples_level(const double *samples, size_t count, ww_better better,
                          const ww_summary *summary)
{
    return (ww_level){round_level(samples, count, better), spread(summary), NAN};
}

ww_level ww_result_level(const ww_result *result, const ww_summary *summary)
{
    ww_level level = {summary->level_ns, spread(summary), summary->round_error};
    size_t rounds = WW_MAX(result->round_sizes.count, 1), taken = 0;

    if (result->status != WW_STATUS_OK || !result->samples_ns.count)
        return level;
    double *levels = ww_alloc(rounds, sizeof *levels);
    for (size_t round = 0; round < rounds; round++) {
        size_t size = rounds > 1 ? result->round_sizes.at[round] : result->samples_ns.count;

        levels[round] = round_level(&result->samples_ns.at[taken], size, WW_BETTER_LOWER);
        taken += size;
    }
    ww_summary of_rounds = ww_summarize(levels, rounds);
    level.value = of_rounds.median_ns;
    level.round_error = of_rounds.stddev_ns / of_rounds.mean_ns / sqrt((double)rounds);
    free(levels);
    return level;
}
