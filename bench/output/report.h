/* Results for people, and for spreadsheets. */
#ifndef WW_BENCH_OUTPUT_REPORT_H
#define WW_BENCH_OUTPUT_REPORT_H

#include "bench/plan/plan.h"
#include "core/run/run.h"

/* Each appends a whole file. The first two have a table for each device and benchmark. */
void ww_report_text(const ww_plan *plan, const ww_runs *runs, ww_buf *out);
void ww_report_markdown(const ww_plan *plan, const ww_runs *runs, ww_buf *out);
void ww_report_csv(const ww_plan *plan, const ww_runs *runs, ww_buf *out);

#endif
