/* --list */
#ifndef WW_BENCH_OUTPUT_LISTING_H
#define WW_BENCH_OUTPUT_LISTING_H

#include "bench/plan/plan.h"

/* Lists every device and benchmark: as JSON to the files of --json, or else as text. */
int ww_list(const ww_arguments *args, const ww_plan *plan, ww_err *err);

#endif
