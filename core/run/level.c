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

static double round_level(const double *samples_ns, size_t count)
{
    double *sorted = ww_sorted_copy(samples_ns, count);
    size_t kept = count < 3 ? count : count * 9 / 10;
    double sum = 0;

    for (size_t i = 0; i < kept; i++)
        sum += sorted[i];
    free(sorted);
    return sum / (double)kept;
}

static double spread(const ww_summary *summary)
{
    double range = (summary->q3_ns - summary->q1_ns) / summary->median_ns;

    if (summary->sample_count == 1)
        return NAN;
    if (summary->sample_count >= SAMPLES_FOR_QUARTILES && range >= 0)
        return range / QUARTILE_RANGE_IN_DEVIATIONS;
    return summary->stddev_ns / summary->mean_ns;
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

        levels[round] = round_level(&result->samples_ns.at[taken], size);
        taken += size;
    }
    ww_summary of_rounds = ww_summarize(levels, rounds);
    level.ns = of_rounds.median_ns;
    level.round_error = of_rounds.stddev_ns / of_rounds.mean_ns / sqrt((double)rounds);
    free(levels);
    return level;
}
