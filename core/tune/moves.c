#include "core/tune/moves.h"

#include <math.h>

#include "core/base/alloc.h"

static int step_of(const ww_policy_field *field)
{
    return WW_MAX(field->step, 1);
}

/* The nearest multiple of the field's step in its range. */
static int clamped(const ww_policy_field *field, double value)
{
    double step = step_of(field);

    return (int)(step * fmin(fmax(round(value / step), ceil(field->min / step)),
                             floor(field->max / step)));
}

int ww_any_value(const ww_policy_field *field, ww_random *random)
{
    uint64_t count = 0;

    if (!field->choices) {
        double span = (double)field->max - field->min + step_of(field);

        return clamped(field,
                       field->min - step_of(field) / 2.0 + span * ww_random_fraction(random));
    }
    while (field->choices[count])
        count++;
    return (int)ww_random_below(random, count);
}

int ww_scaled_value(const ww_policy_field *field, int value, double factor, ww_random *random)
{
    double scaled = value * factor;

    if (field->choices || !value)
        return value;
    /* From two to five significant bits. */
    double unit = exp2(floor(log2(fabs(scaled))) - 1 - (double)ww_random_below(random, 4));
    return clamped(field, unit * round(scaled / unit));
}

int ww_nearby_value(const ww_policy_field *field, int value, ww_random *random)
{
    double direction = ww_random_below(random, 2) ? 1 : -1, fraction = ww_random_fraction(random);

    if (field->choices)
        return ww_any_value(field, random);
    /* Multiplying never reaches or leaves zero, yet zero often switches a feature off and is worth
     * trying. */
    if (!value)
        return clamped(
            field, step_of(field) *
                       exp2(round(fraction * log2(fmax(field->max / 8.0 / step_of(field), 1)))) *
                       (field->min < 0 ? direction : 1));
    if (field->min <= 0 && !ww_random_below(random, 8))
        return clamped(field, 0);
    double octaves = ww_random_below(random, 4) ? fraction : 1 + fraction;
    int scaled = ww_scaled_value(field, value, exp2(direction * octaves), random);
    return scaled != value ? scaled : clamped(field, value + direction * step_of(field));
}
