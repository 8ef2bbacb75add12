/* Where the results go: the database, files and the terminal. */
#ifndef WW_BENCH_OUTPUT_DESTINATIONS_H
#define WW_BENCH_OUTPUT_DESTINATIONS_H

#include "bench/plan/plan.h"
#include "core/run/run.h"

/* Proves that each can be written, so that no measuring is wasted. */
int ww_destinations_check(const ww_arguments *args, ww_err *err);

/* Writes to all that it can. If one fails, the runs are also saved in a file that `err` names. */
int ww_destinations_write(const ww_arguments *args, const ww_plan *plan, const ww_runs *runs,
                          ww_err *err);

/* `path` may also be "stdout", "-" or "stderr". */
int ww_destination_put(const char *path, const ww_buf *text, ww_err *err);

#endif
