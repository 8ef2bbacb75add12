/* One change of a setting, as a command, a request or an export gives it. */
#ifndef WW_SERVER_STORE_SETTING_EDIT_H
#define WW_SERVER_STORE_SETTING_EDIT_H

#include "core/db/db.h"

/* `edit` is {name, value, benchmark, metric}, with a name as `warpwatch settings` takes it. The
 * value is text, or for the floor a fraction, and without one the setting returns to its default.
 * The last two are optional patterns. */
int ww_setting_edit_check(const json_t *edit, ww_err *err);

/* Checks it, applies it, and queues what it affects for analysis. */
int ww_db_edit_setting(ww_db *db, const json_t *edit, ww_err *err);

/* An array of the edits that would make a new database's settings these; NULL on failure. */
json_t *ww_db_list_setting_edits(ww_db *db, ww_err *err);

#endif
