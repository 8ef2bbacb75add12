/* A project's settings. Changing one queues what it affects for analysis. */
#ifndef WW_SERVER_STORE_SETTINGS_H
#define WW_SERVER_STORE_SETTINGS_H

#include "core/db/db.h"

#define WW_DEFAULT_FLOOR 0.01
#define WW_EVERY_BENCHMARK "*"

/* GLOB patterns for the series that a setting applies to. NULL stands for all. */
typedef struct {
    const char *benchmark, *metric;
} ww_setting_scope;

/* {main_branch, forge, repository, floors: [{pattern, metric, floor}], directions: [{pattern,
 * metric, better}]}; the first three are null where not set, and a floor for every metric has no
 * "metric". */
json_t *ww_db_describe_settings(ww_db *db, ww_err *err);

/* NULL returns to the default. */
int ww_db_set_main_branch(ww_db *db, const char *name, ww_err *err);

/* For the settings that no analysis reads: "forge" and "repository". NULL removes one. */
int ww_db_set_text(ww_db *db, const char *name, const char *value, ww_err *err);

/* NAN removes it. */
int ww_db_set_floor(ww_db *db, ww_setting_scope scope, double fraction, ww_err *err);

/* Overrides the direction that runs give to metrics with one of ww_better_names; NULL removes it.
 */
int ww_db_set_better(ww_db *db, ww_setting_scope scope, const char *better, ww_err *err);

/* The floor that applies to a series. */
int ww_db_load_floor(ww_db *db, int64_t series, double *fraction, ww_err *err);

#endif
