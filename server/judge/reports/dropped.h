/* Tells users of the commits that were measured as main's, but are not in its trend. */
#ifndef WW_SERVER_JUDGE_REPORTS_DROPPED_H
#define WW_SERVER_JUDGE_REPORTS_DROPPED_H

#include "server/store/history.h"

/* Each returns an array of hashes, or NULL on failure. */

/* Those that concern the verdict on `run`: its own commit, and the commits that main's line leaves
 * out between the previous measured commit of its device and its own. */
json_t *ww_dropped_before(ww_db *db, const ww_history *history, int64_t run, ww_err *err);

/* Those that the last `added` runs are of, or have put out of the trend. Call it before the
 * analysis of those runs. */
json_t *ww_dropped_by_new_runs(ww_db *db, size_t added, ww_err *err);

/* A sentence about such an array, for the caller to free; NULL if it is empty or NULL. */
char *ww_word_dropped(const json_t *hashes);

#endif
