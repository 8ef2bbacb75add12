/* Runs as CSV that is safe in a spreadsheet: a row for each result, sample or metric. */
#ifndef WW_SERVER_FORMATS_RESULTS_CSV_H
#define WW_SERVER_FORMATS_RESULTS_CSV_H

#include "core/run/run.h"

typedef enum {
    WW_CSV_OF_RESULTS,
    WW_CSV_OF_SAMPLES,
    WW_CSV_OF_METRICS,
} ww_csv_kind;

typedef struct {
    ww_csv_kind kind;
    ww_strings axes; /* each gets a column */
} ww_results_csv;

void ww_results_csv_header(const ww_results_csv *csv, ww_buf *out);

/* Appends the rows of one result of a run. */
void ww_results_csv_rows(const ww_results_csv *csv, const ww_run *run, bool excluded,
                         const ww_result *result, ww_buf *out);

#endif
