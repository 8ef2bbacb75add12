/* A stretch of a trend as the detector's points. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_SAMPLE_H
#define WW_SERVER_JUDGE_ANALYSIS_SAMPLE_H

#include "server/judge/analysis/trend.h"

/* Ok results, and beside each its point. A point's `commit` is an index into the trend. */
typedef struct {
    const ww_measurement **results;
    ww_point *points;
    size_t count;
    ww_scale scale;
} ww_sample;

/* The ok results of the commits first..end-1. */
ww_sample ww_take_sample(const ww_trend *trend, size_t first, size_t end);
void ww_sample_free(ww_sample *taken);

/* To build one by hand: start it empty, add results of those commits, and then set the levels of
 * all the samples that will be compared. */
ww_sample ww_empty_sample(const ww_trend *trend, size_t first, size_t end);
void ww_sample_add(const ww_trend *trend, size_t commit, const ww_measurement *result,
                   ww_sample *taken);
void ww_set_levels(ww_sample *samples, size_t count);

/* The level leaves out the slowest samples. Smaller changes in those alone are not reported. */
#define WW_TAIL_FLOOR 0.1

/* The sample's points, at the levels of their results' means; the caller frees them. NULL where the
 * means cannot show anything that the levels do not. */
ww_point *ww_tail_points(const ww_trend *trend, const ww_sample *taken);

/* The mean of a time's samples, with less weight on slow ones that are lone outliers. */
double ww_tail_value(const ww_measurement *result);

#endif
