/* Whether a device's runner has stopped. */
#ifndef WW_SERVER_STORE_LATENESS_H
#define WW_SERVER_STORE_LATENESS_H

#include "core/db/db.h"

/* An array of {device, last_run_at, silent_hours, usual_hours, is_news} for the devices that are
 * late now (docs/server.md), or NULL on failure. `usual_hours` is null with too few runs to tell.
 * `is_news` says that the webhook should tell of it. Analyse first. */
json_t *ww_db_list_late_devices(ww_db *db, ww_err *err);

/* Notes that the webhook has told of this entry of that list. */
int ww_db_mark_late_device(ww_db *db, const json_t *late, ww_err *err);

#endif
