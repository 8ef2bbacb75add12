/* Turns the values of any metric into the detector's levels, and back. A higher level is always
 * worse, and a small difference of levels is a fraction of the value. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_SCALE_H
#define WW_SERVER_JUDGE_ANALYSIS_SCALE_H

#include "server/store/series.h"

/* Start from zero, and add every result that will be compared before asking for any level. */
typedef struct {
    bool higher_is_better;
    /* Levels come from the best statistic that all the results have, since a mean beside a median
     * would look like a step. */
    bool lacks_level, lacks_median;
    bool reaches_zero; /* so that a logarithm will not do */
    double least;      /* the smallest magnitude other than 0 */
} ww_scale;

/* The result is ok. */
void ww_scale_add(ww_scale *scale, const ww_measurement *result);
void ww_scale_add_value(ww_scale *scale, double value);

/* The result's value by the scale's statistic. */
double ww_scale_statistic(const ww_scale *scale, const ww_measurement *result);

double ww_scale_level(const ww_scale *scale, double value);
double ww_scale_value(const ww_scale *scale, double level);

/* The floor to give the detector, so that a worsening by `fraction` of the value just reaches it.
 */
double ww_scale_floor(ww_better better, double fraction);

/* By the best statistic that the result has; NAN unless it is ok. */
double ww_measurement_value(const ww_measurement *result);

/* Whether `a` has the better value. */
bool ww_measurement_beats(const ww_measurement *a, const ww_measurement *b);

#endif
