#include "core/run/level.h"

#include <math.h>
#include <stdlib.h>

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
    double range = (summary->q3 - summary->q1) / fabs(summary->median);

    if (summary->sample_count == 1)
        return NAN;
    if (summary->sample_count >= SAMPLES_FOR_QUARTILES && range >= 0)
        return range / QUARTILE_RANGE_IN_DEVIATIONS;
    return summary->stddev == 0 ? 0 : summary->stddev / fabs(summary->mean);
}

ww_level ww_level_of(ww_sample_set samples, const ww_summary *summary, ww_better better)
{
    ww_level level = {summary->level, spread(summary), summary->round_error};
    size_t rounds = WW_MAX(samples.rounds, 1), taken = 0;

    if (!samples.count)
        return level;
    double *levels = ww_alloc(rounds, sizeof *levels);
    for (size_t round = 0; round < rounds; round++) {
        size_t size = rounds > 1 ? samples.round_sizes[round] : samples.count;

        levels[round] = round_level(&samples.at[taken], size, better);
        taken += size;
    }
    ww_summary of_rounds = ww_summarize(levels, rounds);
    level.value = of_rounds.median;
    level.round_error = of_rounds.stddev / of_rounds.mean / sqrt((double)rounds);
    free(levels);
    return level;
}
