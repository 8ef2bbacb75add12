/* Axis values in nvbench's grammar: "8", "[1,2,5]", "[2:10:4]". */
#ifndef WW_BENCH_PLAN_AXIS_VALUES_H
#define WW_BENCH_PLAN_AXIS_VALUES_H

#include <warpwatch/bench.h>

#include "core/base/text.h"

enum {
    WW_MAX_AXIS_VALUES = 10000
};

/* Appends the values that are new, each in its one spelling. For WW_AXIS_POW2 the text has
 * exponents; the values never do. */
int ww_axis_values_parse(ww_axis_kind kind, const char *text, ww_strings *values, ww_err *err);

/* An axis's declared values. */
int ww_axis_defaults(const ww_axis *axis, bool quick, ww_strings *values, ww_err *err);

/* The axis that a value of -a names, for the caller to free. */
char *ww_axis_name_in(const char *assignment);

/* Applies the value of -a, such as "N[pow2]=[4,6]", to `values`, which has a list for each axis. */
int ww_axis_replace(const ww_benchmark *benchmark, const char *assignment, ww_strings *values,
                    ww_err *err);

#endif
