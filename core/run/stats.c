#include "core/run/stats.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

enum {
    MOST_FOR_INSERTION = 128 /* up to here it is quicker than qsort and its calls */
};

static int ascending(const void *a, const void *b)
{
    double x = *(const double *)a, y = *(const double *)b;

    return (x > y) - (x < y);
}

void ww_sort(double *values, size_t count)
{
    if (count > MOST_FOR_INSERTION) {
        qsort(values, count, sizeof *values, ascending);
        return;
    }
    for (size_t i = 1; i < count; i++) {
        double value = values[i];
        size_t place = i;

        for (; place && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
}

double ww_quantile(const double *sorted, size_t count, double fraction)
{
    double position = fraction * (double)(count - 1);
    size_t below = (size_t)position;
    size_t above = WW_MIN(below + 1, count - 1);

    return sorted[below] + (sorted[above] - sorted[below]) * (position - (double)below);
}

double *ww_sorted_copy(const double *values, size_t count)
{
    double *sorted = memcpy(ww_alloc(count, sizeof *sorted), values, count * sizeof *sorted);

    ww_sort(sorted, count);
    return sorted;
}

ww_summary ww_summarize(const double *samples, size_t count)
{
    ww_summary summary = {count, NAN, NAN, NAN, NAN, NAN, NAN, NAN, NAN};
    double sum = 0, squares = 0;

    if (!count)
        return summary;
    double *sorted = ww_sorted_copy(samples, count);
    for (size_t i = 0; i < count; i++)
        sum += sorted[i];
    summary.mean = sum / (double)count;
    for (size_t i = 0; i < count; i++)
        squares += (sorted[i] - summary.mean) * (sorted[i] - summary.mean);
    if (count > 1)
        summary.stddev = sqrt(squares / (double)(count - 1));
    summary.min = sorted[0];
    summary.q1 = ww_quantile(sorted, count, 0.25);
    summary.median = ww_quantile(sorted, count, 0.5);
    summary.q3 = ww_quantile(sorted, count, 0.75);
    free(sorted);
    return summary;
}

double ww_median(const double *values, size_t count)
{
    double *sorted = ww_sorted_copy(values, count);
    double median = ww_quantile(sorted, count, 0.5);
    free(sorted);
    return median;
}

/* For whole degrees of freedom it is a finite series in the angle atan(t / √freedom). */
double ww_t_tail(double t, size_t freedom)
{
    double angle = atan(t / sqrt((double)freedom)), cosine = cos(angle);
    size_t odd = freedom % 2;
    double term = odd ? cosine : 1, sum = 0;

    for (size_t power = odd; power + 2 <= freedom; power += 2) {
        sum += term;
        term *= cosine * cosine * (double)(power + 1) / (double)(power + 2);
    }
    double within = odd ? M_2_PI * (angle + sin(angle) * sum) : sin(angle) * sum;
    return (1 - within) / 2;
}

double ww_t_quantile(double chance, size_t freedom)
{
    double low = 0, high = 1e9;

    for (int halving = 0; halving < 60; halving++) {
        double t = (low + high) / 2;

        if (ww_t_tail(t, freedom) > chance)
            low = t;
        else
            high = t;
    }
    return high;
}
