/* What a report says about a result, beside the others of its state. */
#ifndef WW_BENCH_OUTPUT_FIGURES_H
#define WW_BENCH_OUTPUT_FIGURES_H

#include "core/run/run.h"

/* NAN for what does not apply. */
typedef struct {
    ww_summary summary;
    double noise; /* the interquartile range over the median */
    double bytes_per_second, items_per_second;
    double share_of_ceiling;
    double speed_up; /* over `peer` */
    const char *peer;
    bool is_fastest; /* of the candidates, where they differ */
} ww_figures;

ww_figures ww_figures_of(const ww_run *run, size_t index);

/* The names on the axes of one benchmark's results, or of all for NULL, in order of appearance. */
void ww_collect_axes(const ww_run *run, const char *benchmark, ww_strings *names);

#endif
