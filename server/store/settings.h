/* A project's settings. Changing one queues what it affects for analysis. */
#ifndef WW_SERVER_STORE_SETTINGS_H
#define WW_SERVER_STORE_SETTINGS_H

#include "core/db/db.h"

#define WW_DEFAULT_FLOOR 0.01
#define WW_EVERY_BENCHMARK "*"

/* {main_branch, forge, floors: [{pattern, floor}]}; the first two are null where not set. */
json_t *ww_db_describe_settings(ww_db *db, ww_err *err);

/* NULL returns to the default. */
int ww_db_set_main_branch(ww_db *db, const char *name, ww_err *err);

/* The address under which the dashboard links to commits; NULL for none. */
int ww_db_set_forge(ww_db *db, const char *url, ww_err *err);

/* Sets the floor for the benchmarks that match a GLOB pattern; NAN removes it. */
int ww_db_set_floor(ww_db *db, const char *pattern, double fraction, ww_err *err);

/* The floor that applies to a series. */
int ww_db_load_floor(ww_db *db, int64_t series, double *fraction, ww_err *err);

#endif
