/* Finding the series that a result's metric belongs to. */
#ifndef WW_CORE_DB_SERIES_H
#define WW_CORE_DB_SERIES_H

#include "core/db/db.h"
#include "core/run/metric.h"

/* What the series of one result have in common, and the run that is being stored. */
typedef struct {
    int64_t device, state;
    const char *policy;
    int64_t run;
} ww_series_key;

/* Creates the series if it is new, and else converts the metric to its unit, or fails as
 * WW_ERR_CONFLICT. `is_main` says that this is the result's main metric. */
int ww_db_intern_series(ww_db *db, const ww_series_key *key, ww_metric *metric, bool is_main,
                        int64_t *id, ww_err *err);

/* For a result that measured nothing: the series of the main metric of its earlier results. */
int ww_db_intern_main_series(ww_db *db, const ww_series_key *key, int64_t *id, ww_err *err);

/* Applies the table metric_direction to one series, or for 0 to all, and queues what changes. */
int ww_db_direct_series(ww_db *db, int64_t id, ww_err *err);

#endif
