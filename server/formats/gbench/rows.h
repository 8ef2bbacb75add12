/* Google Benchmark's rows: the repetitions and aggregates of one run name make one result. */
#ifndef WW_SERVER_FORMATS_GBENCH_ROWS_H
#define WW_SERVER_FORMATS_GBENCH_ROWS_H

#include "core/run/run.h"

typedef struct {
    const json_t *json;
    const char *aggregate; /* such as "mean"; NULL for a repetition */
    size_t index;          /* in "benchmarks" */
} ww_gbench_row;

typedef struct {
    ww_gbench_row *at;
    size_t count;
} ww_gbench_rows;

/* Gives the result its times, sizes and counters, or the reason why it has no time. An error begins
 * with the row's index, as a reader's does (core/base/json_fields.h). */
int ww_gbench_fold_rows(const ww_gbench_rows *rows, ww_result *result, ww_err *err);

#endif
