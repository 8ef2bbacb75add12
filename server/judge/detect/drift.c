/* Tells a gradual change from a staircase of sudden ones. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/detect/fit.h"

/* A slope must beat a single cut clearly; each further cut counts against the staircase. */
#define PRICE_OF_CUT 5.0
#define PRICE_OF_SLOPE 6.0

enum {
    /* Anything shorter is better reported commit by commit. */
    SHORTEST_DRIFT = 4,
    SEARCH_PASSES = 3,
};

/* The share of the step that has happened by point `i`. */
static double progress(const ww_fit *fit, const ww_step *step, size_t i)
{
    double start = (double)fit->points[step->previous].commit;
    double length = (double)fit->points[step->first].commit - start;

    return fmin(1, fmax(0, ((double)fit->points[i].commit - start) / length));
}

/* Sets the levels of `step` by weighted least squares, and returns the weighted squares left. */
static double fit_slope(const ww_fit *fit, ww_span span, const double *weights, ww_step *step)
{
    double w = 0, x = 0, y = 0, xx = 0, xy = 0, yy = 0;

    for (size_t i = span.first; i < span.end; i++) {
        double share = progress(fit, step, i), level = fit->levels[i] - fit->levels[span.first];

        w += weights[i];
        x += weights[i] * share;
        y += weights[i] * level;
        xx += weights[i] * share * share;
        xy += weights[i] * share * level;
        yy += weights[i] * level * level;
    }
    double rise = (xy - x * y / w) / (xx - x * x / w);
    step->before = fit->levels[span.first] + (y - rise * x) / w;
    step->after = step->before + rise;
    return yy - y * y / w - rise * (xy - x * y / w);
}

static bool is_possible(const ww_fit *fit, const ww_step *step)
{
    return ww_begins_commit(fit, step->previous + 1) && ww_begins_commit(fit, step->first) &&
           fit->points[step->first].commit - fit->points[step->previous].commit >= SHORTEST_DRIFT;
}

typedef struct {
    const ww_fit *fit;
    ww_span span;
    const double *weights;
    ww_step best;
    double squares;
} slope_search;

static void try_slope(slope_search *search, size_t previous, size_t first)
{
    ww_step step = {.previous = previous, .first = first};

    if (!is_possible(search->fit, &step))
        return;
    double squares = fit_slope(search->fit, search->span, search->weights, &step);
    if (squares < search->squares) {
        search->squares = squares;
        search->best = step;
    }
}

/* Moves one end of the slope at a time, keeping the cuts between them. */
static void search_slope(slope_search *search, size_t first_cut, size_t last_cut)
{
    search->squares = INFINITY;
    search->best.first = (last_cut + search->span.end) / 2;
    search->best.previous = (search->span.first + first_cut - 1) / 2;
    for (int pass = 0; pass < SEARCH_PASSES; pass++) {
        for (size_t previous = search->span.first; previous < first_cut; previous++)
            try_slope(search, previous, search->best.first);
        for (size_t first = last_cut; first < search->span.end; first++)
            try_slope(search, search->best.previous, first);
    }
}

static double slope_cost(const ww_fit *fit, ww_span span, const ww_step *step)
{
    double rise = step->after - step->before, cost = 0;

    for (size_t i = span.first; i < span.end; i++)
        cost += ww_point_cost(fit, i, step->before + rise * progress(fit, step, i));
    return cost;
}

/* Returns the cost of the segments, and gives little weight to the points far from their level. */
static double weigh_points(const ww_fit *fit, const ww_span *segments, size_t count,
                           double *weights)
{
    double cost = 0;

    for (const ww_span *span = segments; span < segments + count; span++) {
        double level = ww_span_level(fit, *span);

        for (size_t i = span->first; i < span->end; i++) {
            double distance = (fit->levels[i] - level) / 2;

            weights[i] = 1 / fmax(fit->deviations[i] * fit->deviations[i], distance * distance);
        }
        cost += ww_span_cost(fit, *span, level);
    }
    return cost;
}

bool ww_find_drift(const ww_fit *fit, size_t segment, size_t count, ww_step *step)
{
    const ww_span *segments = &fit->segments.at[segment];
    ww_span span = {segments[0].first, segments[count - 1].end};
    double *weights = ww_alloc(fit->count, sizeof *weights);
    double staircase = weigh_points(fit, segments, count, weights);
    slope_search search = {fit, span, weights};

    search_slope(&search, segments[0].end, segments[count - 1].first);
    free(weights);
    *step = search.best;
    return search.squares < INFINITY && slope_cost(fit, span, step) + PRICE_OF_SLOPE <
                                            staircase + PRICE_OF_CUT * (double)(count - 2);
}
