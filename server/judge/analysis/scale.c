#include "server/judge/analysis/scale.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>

/* Where values reach zero, the level is asinh(value / knee), with the knee at this share of the
 * smallest magnitude. That is linear around zero, and within 3% of a logarithm's slope elsewhere.
 */
#define KNEE 0.25

/* A metric that is better when higher cannot fall by more than 100%. */
#define LARGEST_FALL 0.999

void ww_scale_add_value(ww_scale *scale, double value)
{
    scale->reaches_zero |= value <= 0;
    if (fabs(value) > 0 && (scale->least == 0 || fabs(value) < scale->least))
        scale->least = fabs(value);
}

void ww_scale_add(ww_scale *scale, const ww_measurement *result)
{
    scale->higher_is_better = result->better == WW_BETTER_HIGHER;
    scale->lacks_level |= isnan(result->level);
    scale->lacks_median |= isnan(result->median);
    ww_scale_add_value(scale, result->level);
    ww_scale_add_value(scale, result->median);
    ww_scale_add_value(scale, result->mean);
}

double ww_scale_statistic(const ww_scale *scale, const ww_measurement *result)
{
    if (!scale->lacks_level)
        return result->level;
    return scale->lacks_median ? result->mean : result->median;
}

static double knee(const ww_scale *scale)
{
    return scale->least > 0 ? KNEE * scale->least : 1;
}

double ww_scale_level(const ww_scale *scale, double value)
{
    double level = scale->reaches_zero ? asinh(value / knee(scale)) : log(value);

    return scale->higher_is_better ? -level : level;
}

/* The last digits are the logarithm's rounding errors, and would turn 100 into 100.00000000000004.
 */
double ww_scale_value(const ww_scale *scale, double level)
{
    char digits[32];

    level = scale->higher_is_better ? -level : level;
    snprintf(digits, sizeof digits, "%.13g",
             scale->reaches_zero ? knee(scale) * sinh(level) + 0.0 : exp(level));
    return strtod(digits, NULL);
}

double ww_scale_floor(ww_better better, double fraction)
{
    return better == WW_BETTER_HIGHER ? fraction / (1 - fmin(fraction, LARGEST_FALL)) : fraction;
}

double ww_measurement_value(const ww_measurement *result)
{
    ww_scale own = {0};

    ww_scale_add(&own, result);
    return ww_scale_statistic(&own, result);
}

bool ww_measurement_beats(const ww_measurement *a, const ww_measurement *b)
{
    double difference = ww_measurement_value(a) - ww_measurement_value(b);

    return a->better == WW_BETTER_HIGHER ? difference > 0 : difference < 0;
}
