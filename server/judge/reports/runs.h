/* What `warpwatch runs` does. */
#ifndef WW_SERVER_JUDGE_REPORTS_RUNS_H
#define WW_SERVER_JUDGE_REPORTS_RUNS_H

#include "server/store/run_list.h"

typedef struct {
    bool excluded; /* false restores */
    const char *note;
} ww_exclusion;

/* As ww_db_list_runs, with the filter's days and moments as users write them. `exclusion`, unless
 * NULL, is first applied to those runs. */
json_t *ww_list_runs(ww_db *db, const ww_run_filter *filter, const ww_exclusion *exclusion,
                     ww_err *err);

/* Deletes the runs with these whole ids, all or none, and returns how many there were, or -1. An id
 * that is not stored is passed over, so the call can be repeated. */
int64_t ww_delete_runs(ww_db *db, const ww_strings *ids, ww_err *err);

#endif
