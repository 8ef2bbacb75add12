/* Whether the shards of a commit add up. The shards of one device, suite and count make a split,
 * and a split that was begun has to be whole. */
#ifndef WW_SERVER_STORE_SHARDS_H
#define WW_SERVER_STORE_SHARDS_H

#include "core/db/db.h"

/* An array of the splits among the runs of one commit, or NULL on failure. Each has its `commit`,
 * `device`, `suite` and `count`, the indexes that are `finished`, in order, how many are `missing`,
 * and how many of its runs are `unfinished`.
 *
 * A suite that was cut anew, say after a time limit, needs only one whole split, so its incomplete
 * ones are left out. Shards that name no suite cannot be known to cover the same states. */
json_t *ww_db_list_splits(ww_db *db, const ww_ids *runs, ww_err *err);

#endif
