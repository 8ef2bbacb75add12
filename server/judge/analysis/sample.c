#include "server/judge/analysis/sample.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"

/* Slow samples count for nothing up to the first share of all samples, and fully once they exceed
 * that by the second. */
#define OUTLIER_SHARE 0.02
#define FULL_WEIGHT_SHARE 0.05

enum {
    /* Runs of one commit that lie this far apart are of different nights. */
    NIGHT_SECONDS = 12 * 3600
};

ww_sample ww_empty_sample(const ww_trend *trend, size_t first, size_t end)
{
    size_t most = 0;

    for (size_t commit = first; commit < end; commit++)
        most += trend->commits.at[commit].count;
    return (ww_sample){ww_alloc(most, sizeof(ww_measurement *)), ww_alloc(most, sizeof(ww_point))};
}

void ww_sample_free(ww_sample *taken)
{
    free(taken->results);
    free(taken->points);
}

static ww_code_evidence compare_code(const ww_measurement *before, const ww_measurement *after)
{
    if (before->params && after->params && before->params != after->params)
        return WW_CODE_CHANGED;
    bool has_code = before->code && after->code, has_kernels = before->kernels && after->kernels;

    if ((has_code && before->code != after->code) ||
        (has_kernels && before->kernels != after->kernels))
        return WW_CODE_CHANGED;
    return has_code || has_kernels ? WW_CODE_SAME : WW_CODE_UNKNOWN;
}

static bool has_new_conditions(const ww_stored_run *before, const ww_stored_run *run,
                               bool same_commit)
{
    return !ww_same_software(before, run) ||
           (same_commit && run->started - before->started >= NIGHT_SECONDS);
}

void ww_sample_add(const ww_trend *trend, size_t commit, const ww_measurement *result,
                   ww_sample *taken)
{
    const ww_stored_run *runs = trend->selection->history->runs, *run = &runs[result->run];
    ww_point *point = &taken->points[taken->count];

    *point = (ww_point){
        .commit = commit,
        .spread = result->spread,
        .round_error = result->round_error,
        .fastest = trend->is_time ? log(result->min) : NAN,
        .sampling_error = fmax(result->spread / sqrt(result->sample_count), result->round_error),
        .card = run->card,
        .jumps_in_run = run->jumps.jumped,
        .run_size = run->jumps.compared,
    };
    if (taken->count) {
        const ww_measurement *before = taken->results[taken->count - 1];

        point->code = compare_code(before, result);
        point->same_kernels = point->code == WW_CODE_SAME && before->kernels && result->kernels;
        point->new_conditions =
            has_new_conditions(&runs[before->run], run, point[-1].commit == commit);
    }
    taken->results[taken->count++] = result;
}

void ww_set_levels(ww_sample *samples, size_t count)
{
    ww_scale scale = {0};

    for (const ww_sample *taken = samples; taken < samples + count; taken++)
        for (size_t i = 0; i < taken->count; i++)
            ww_scale_add(&scale, taken->results[i]);
    for (ww_sample *taken = samples; taken < samples + count; taken++) {
        taken->scale = scale;
        for (size_t i = 0; i < taken->count; i++)
            taken->points[i].level =
                ww_scale_level(&scale, ww_scale_statistic(&scale, taken->results[i]));
    }
}

ww_sample ww_take_sample(const ww_trend *trend, size_t first, size_t end)
{
    ww_sample taken = ww_empty_sample(trend, first, end);

    for (size_t commit = first; commit < end; commit++)
        for (size_t i = 0; ww_trend_is_ok(trend, commit) && i < trend->commits.at[commit].count;
             i++)
            ww_sample_add(trend, commit, &trend->commits.at[commit].results[i], &taken);
    ww_set_levels(&taken, 1);
    return taken;
}

/* If a share p of the samples is slow, the mean lies e above the rest, and the variance is
 * e^2 (1 - p) / p. That gives p without the samples, which may have been pruned. */
double ww_tail_value(const ww_measurement *result)
{
    double usual = ww_measurement_value(result), excess = result->mean - usual;
    double share = excess * excess / (excess * excess + result->stddev * result->stddev);
    double weight = (share - fmax(OUTLIER_SHARE, 1 / result->sample_count)) / FULL_WEIGHT_SHARE;

    return excess > 0 && weight > 0 ? usual + fmin(1, weight) * excess : usual;
}

ww_point *ww_tail_points(const ww_trend *trend, const ww_sample *taken)
{
    double least = INFINITY, most = -INFINITY;

    if (!trend->is_time || trend->better != WW_BETTER_LOWER)
        return NULL;
    ww_point *points = ww_alloc(taken->count, sizeof *points);
    for (size_t i = 0; i < taken->count; i++) {
        const ww_measurement *result = taken->results[i];
        double above = log(ww_tail_value(result) / ww_measurement_value(result));

        points[i] = taken->points[i];
        points[i].level += above;
        least = fmin(least, above);
        most = fmax(most, above);
    }
    if (expm1(most - least) >= WW_TAIL_FLOOR)
        return points;
    free(points);
    return NULL;
}
