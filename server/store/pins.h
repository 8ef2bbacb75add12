/* A device that measures only some commits knows only a range in which a change came. Where another
 * device shows the same change at exactly one commit of that range, both are reported there. */
#ifndef WW_SERVER_STORE_PINS_H
#define WW_SERVER_STORE_PINS_H

#include "core/db/db.h"

/* Sets change.pinned_run_id anew, after the changes of these series have been found again. */
int ww_db_pin_changes(ww_db *db, const ww_ids *series, ww_err *err);

/* {commit, commit_subject, previous_commit, commit_count} of the stored change with this id and
 * run; an empty object unless it is pinned. */
json_t *ww_db_describe_pin(ww_db *db, const char *change_id, int64_t run, ww_err *err);

#endif
