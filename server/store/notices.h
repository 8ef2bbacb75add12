/* Which regressions a webhook has been told of, and the messages that wait to be sent to it. A
 * regression here is a row of the view `regressions`, and a group is those of one commit and cause.
 */
#ifndef WW_SERVER_STORE_NOTICES_H
#define WW_SERVER_STORE_NOTICES_H

#include "core/db/db.h"

/* A number that changes when another connection commits. */
int ww_db_data_version(ww_db *db, int64_t *version, ww_err *err);

/* An array of {commit, cause, count, known, age_days}, newest first, for the groups that have
 * regressions which are not yet announced. A group is `known` if another of its changes is. The age
 * is counted up to main's newest commit, not up to today. */
json_t *ww_db_list_unannounced(ww_db *db, ww_err *err);

/* An array of the group's worst few, with the keys of a change that a message needs. */
json_t *ww_db_list_worst_unannounced(ww_db *db, const char *commit, const char *cause, int most,
                                     ww_err *err);

int ww_db_mark_all_announced(ww_db *db, ww_err *err);

int ww_db_add_notice(ww_db *db, const char *body, ww_err *err);

/* Sets `id` to the oldest notice after `id`, or else to the oldest of all, and appends its body. It
 * becomes 0 if none waits. */
int ww_db_next_notice(ww_db *db, int64_t *id, ww_buf *body, ww_err *err);
int ww_db_remove_notice(ww_db *db, int64_t id, ww_err *err);

#endif
