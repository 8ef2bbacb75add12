/* Reading the tables that describe a benchmark. */
#ifndef WW_BENCH_COMMON_TABLES_H
#define WW_BENCH_COMMON_TABLES_H

#include <warpwatch/bench.h>

#include "core/base/buf.h"

size_t ww_axis_count(const ww_benchmark *benchmark);

/* NULL when there is none of that name. */
const ww_axis *ww_axis_named(const ww_benchmark *benchmark, const char *name);

/* Never empty: a benchmark that declares none has "default". */
const ww_bench_policy *ww_policy_rows(const ww_benchmark *benchmark);

/* The algorithm that the row is named after, or WW_ALGORITHM_ANY. */
ww_algorithm ww_row_algorithm(const ww_bench_policy *row);
bool ww_row_has_fields(const ww_benchmark *benchmark, const ww_bench_policy *row);

/* Appends the fields that a row declares or inherits, each list with a comma after it. */
void ww_row_fields(const ww_benchmark *benchmark, const ww_bench_policy *row, ww_buf *out);

/* The row named `default`, if it is a candidate with fields: the one that tunings are for. */
const ww_bench_policy *ww_tuned_row(const ww_benchmark *benchmark);

/* Lets files of tunings be for these benchmarks' policy types. */
void ww_declare_policy_types(const ww_benchmark *benchmarks, size_t count, ww_tunings **tunings);

bool ww_runs_here(ww_runs_on runs_on, bool is_gpu);

/* Appends a value as people read it: 2^24 on an axis of powers of two. */
void ww_axis_show(const ww_benchmark *benchmark, const char *axis, const char *value, ww_buf *out);

#endif
