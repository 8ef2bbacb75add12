/* The noise distribution, and the levels that it makes most likely. */
#include <math.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* The squared distance, in deviations, at which a point's pull on a level is strongest. It is three
 * times the square of the scale that t(3) takes when it is fitted to normal noise. */
#define TAIL_WIDTH 2.0

enum {
    LEVEL_ITERATIONS = 6
};

/* A disturbance only slows a result down. So however widely the samples of point `i` spread, only
 * their sampling error can put it below the true level. */
static double variance(const ww_fit *fit, size_t i, double level)
{
    double noise = fit->noises[i], error = fit->points[i].sampling_error;
    double above = fit->deviations[i] * fit->deviations[i], below = noise * noise + error * error;

    return fit->levels[i] < level && below < above ? below : above;
}

static double surprise(const ww_fit *fit, size_t i, double level)
{
    double distance = fit->levels[i] - level;

    return 1 + distance * distance / (variance(fit, i, level) * TAIL_WIDTH);
}

double ww_point_cost(const ww_fit *fit, size_t i, double level)
{
    return 2 * log(surprise(fit, i, level));
}

double ww_span_cost(const ww_fit *fit, ww_span span, double level)
{
    double cost = 0;

    for (size_t i = span.first; i < span.end; i++)
        cost += ww_point_cost(fit, i, level);
    return cost;
}

/* Descends from `level` to the nearest minimum of the cost of both spans. */
static double refine_level(const ww_fit *fit, ww_span a, ww_span b, double level)
{
    const ww_span spans[] = {a, b};

    for (int iteration = 0; iteration < LEVEL_ITERATIONS; iteration++) {
        double pull = 0, weights = 0;

        for (size_t s = 0; s < WW_COUNT(spans); s++) {
            for (size_t i = spans[s].first; i < spans[s].end; i++) {
                double weight = 1 / (variance(fit, i, level) * surprise(fit, i, level));

                pull += weight * (fit->levels[i] - level);
                weights += weight;
            }
        }
        level += pull / weights;
    }
    return level;
}

double ww_span_level(const ww_fit *fit, ww_span span)
{
    double median = ww_median(&fit->levels[span.first], ww_span_size(span));

    return refine_level(fit, span, (ww_span){0}, median);
}

static double joint_cost(const ww_fit *fit, ww_span a, ww_span b, double start)
{
    double level = refine_level(fit, a, b, start);

    return ww_span_cost(fit, a, level) + ww_span_cost(fit, b, level);
}

double ww_evidence(const ww_fit *fit, ww_span before, ww_span after)
{
    double old = ww_span_level(fit, before), new = ww_span_level(fit, after);
    double together =
        fmin(joint_cost(fit, before, after, old), joint_cost(fit, before, after, new));

    return together - ww_span_cost(fit, before, old) - ww_span_cost(fit, after, new);
}
