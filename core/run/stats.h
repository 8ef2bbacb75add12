/* Statistics of a list of values. */
#ifndef WW_CORE_RUN_STATS_H
#define WW_CORE_RUN_STATS_H

#include <stddef.h>

/* NAN marks a figure that is unknown, and a count of 0 an unknown count. */
typedef struct {
    size_t sample_count;
    double mean, median, min, stddev;
    double q1, q3; /* the quartiles */
    /* As in ww_level. Only the summary that stands in for pruned samples has them. */
    double level, round_error;
} ww_summary;

/* Everything is unknown for no samples, and the deviation for one. */
ww_summary ww_summarize(const double *samples, size_t count);

void ww_sort(double *values, size_t count);

/* A sorted copy of at least one value, for the caller to free. */
double *ww_sorted_copy(const double *values, size_t count);

/* Interpolates between the neighbouring values; `count` is at least 1. */
double ww_quantile(const double *sorted, size_t count, double fraction);

/* The median of at least one value, in any order. */
double ww_median(const double *values, size_t count);

/* The chance that Student's t with these degrees of freedom exceeds `t`, which is not negative. */
double ww_t_tail(double t, size_t freedom);

/* The t that is exceeded with this chance, which is at most 0.5. */
double ww_t_quantile(double chance, size_t freedom);

#endif
