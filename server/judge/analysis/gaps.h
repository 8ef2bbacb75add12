/* Where a series stops being measured: it is skipped, or a whole run of its suite lacks it. A suite
 * is what one program measures with one selection, on one device and under one set of labels. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_GAPS_H
#define WW_SERVER_JUDGE_ANALYSIS_GAPS_H

#include "server/judge/analysis/trend.h"

/* Sets `next_whole`, so that the selection's trends have gaps. Call it once all runs are placed. */
void ww_selection_find_suites(ww_selection *selection);

/* Finds the first run before the place `until` that should have measured the series of `results`,
 * which are those of one commit. `run` becomes 0 if there is none. */
int ww_find_absence(ww_db *db, const ww_selection *selection, const ww_measurement *results,
                    size_t count, int64_t until, int64_t *run, ww_err *err);

#endif
