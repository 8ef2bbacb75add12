/* Reading a project's settings. setting_edit.h changes them. */
#ifndef WW_SERVER_STORE_SETTINGS_H
#define WW_SERVER_STORE_SETTINGS_H

#include "core/db/db.h"

#define WW_DEFAULT_FLOOR 0.01
#define WW_EVERY_BENCHMARK "*"

/* {main_branch, forge, repository, floors: [{pattern, metric, floor}], directions: [{pattern,
 * metric, better}]}; the first three are null where not set, and a floor for every metric has no
 * "metric". */
json_t *ww_db_describe_settings(ww_db *db, ww_err *err);

/* The floor that applies to a series. */
int ww_db_load_floor(ww_db *db, int64_t series, double *fraction, ww_err *err);

#endif
