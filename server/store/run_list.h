/* Listing runs, and taking them out of the analysis without deleting them. */
#ifndef WW_SERVER_STORE_RUN_LIST_H
#define WW_SERVER_STORE_RUN_LIST_H

#include "core/db/db.h"
#include "server/store/lists.h"

/* A zeroed filter lets everything through. */
typedef struct {
    const char *id, *commit, *card; /* prefixes */
    const char *device;             /* a part of the name, in any case */
    const char *whole_device, *branch;
    const char *from, *to; /* of the start, inclusive: days or moments in UTC */
    int64_t limit, offset;
    const char *pull_request;
} ww_run_filter;

/* An array of {id, started_at, commit, branch, pull_request, dirty, device, card, shard_index,
 * shard_count, result_count, failed_count, on_main, excluded, note, pushed_by}, newest first. */
json_t *ww_db_list_runs(ww_db *db, const ww_run_filter *filter, ww_err *err);

/* Refuses to act on the `runs` that a filter has listed if there are none, if the filter does not
 * narrow at all, or if one of its prefixes is ambiguous. */
int ww_require_clear_choice(const ww_run_filter *filter, const json_t *runs, ww_err *err);

/* Excludes the runs that pass the filter, or restores them, if the choice is clear. */
int ww_db_exclude_runs(ww_db *db, const ww_run_filter *filter, bool excluded, const char *note,
                       ww_err *err);

/* {pull_requests, more}, the last stored first; only the one of this name unless that is NULL. Each
 * is {pull_request, branch, commit, subject, started_at} of its last run, and its run_count. */
json_t *ww_db_list_pull_requests(ww_db *db, const char *name, ww_page page, ww_err *err);

/* Appends the rows of the runs that pass the filter, oldest first and whatever its limit. */
int ww_db_choose_runs(ww_db *db, const ww_run_filter *filter, ww_ids *ids, ww_err *err);

#endif
