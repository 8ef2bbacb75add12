/* Optimal partitioning. Levels are drawn from a grid, which makes it a shortest path: at each point
 * a path either keeps its level or pays for a cut and joins the cheapest path so far. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* Low, so that no real step is missed; the cuts are weighed one by one afterwards. */
#define CUT_PRICE 6.0

/* In deviations. A level that is off by half of this costs next to nothing. */
#define GRID_SPACING 0.25

/* The cheapest way to explain the points so far that ends at `level`. */
typedef struct {
    double level, cost;
    size_t last_cut;
} path;

/* One path for each place on the grid that has a point near it. Returns their number. */
static size_t start_paths(const ww_fit *fit, path *paths)
{
    double *sorted = ww_sorted_copy(fit->levels, fit->count);
    size_t count = 0;

    for (size_t i = 0; i < fit->count; i++)
        if (!count || sorted[i] - paths[count - 1].level > GRID_SPACING * fit->noise)
            paths[count++].level = sorted[i];
    free(sorted);
    return count;
}

/* Sets last_cuts[i] to the last cut of the best partition of the points 0..i. */
static void find_last_cuts(const ww_fit *fit, size_t *last_cuts)
{
    path *paths = ww_alloc(fit->count, sizeof *paths);
    size_t path_count = start_paths(fit, paths);
    double cheapest = 0;

    for (size_t i = 0; i < fit->count; i++) {
        double with_cut = i && ww_begins_commit(fit, i)
                              ? cheapest + CUT_PRICE - ww_code_evidence_at(fit, i) / 2
                              : INFINITY;

        cheapest = INFINITY;
        for (path *p = paths; p < paths + path_count; p++) {
            if (with_cut < p->cost)
                *p = (path){p->level, with_cut, i};
            p->cost += ww_point_cost(fit, i, p->level);
            if (p->cost < cheapest) {
                cheapest = p->cost;
                last_cuts[i] = p->last_cut;
            }
        }
    }
    free(paths);
}

void ww_partition(ww_fit *fit)
{
    size_t *last_cuts = ww_alloc(fit->count, sizeof *last_cuts);
    size_t count = 0;

    find_last_cuts(fit, last_cuts);
    for (size_t end = fit->count; end; end = last_cuts[end - 1])
        count++;
    fit->segments.count = count;
    for (size_t end = fit->count; end; end = last_cuts[end - 1])
        fit->segments.at[--count] = (ww_span){last_cuts[end - 1], end};
    free(last_cuts);
}
