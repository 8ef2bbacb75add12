/* Reading series and their results for the analysis. */
#ifndef WW_SERVER_STORE_SERIES_H
#define WW_SERVER_STORE_SERIES_H

#include "core/db/db.h"

/* A result as the analysis sees it. Figures are NAN where they are unknown. */
typedef struct {
    int64_t series, run;
    int rank; /* for the caller: it orders the policies of one run */
    ww_status status;
    ww_role role;
    int64_t params; /* equal for equal parameters, and 0 where they are not given */
    uint64_t code;  /* likewise */
    double level_ns, median_ns, mean_ns, spread, round_error;
} ww_measurement;

typedef struct {
    ww_measurement *at;
    size_t count;
} ww_measurements;

/* Appends the series' results in the runs whose ids lie in first_run..last_run. */
int ww_db_load_measurements(ww_db *db, int64_t series, int64_t first_run, int64_t last_run,
                            ww_measurements *measurements, ww_err *err);

/* Appends the series of the other policies on the same state and device, if `series` is that of the
 * default policy. */
int ww_db_find_rivals(ww_db *db, int64_t series, ww_ids *rivals, ww_err *err);

/* Appends the series that have a result in any of the runs, in the order of their names. */
int ww_db_find_series(ww_db *db, const ww_ids *runs, ww_ids *series, ww_err *err);

/* The last of the runs to start that has a result of the series, or 0. */
int ww_db_find_newest_result(ww_db *db, int64_t series, const ww_ids *runs, int64_t *run,
                             ww_err *err);

/* {benchmark, axes, policy, device} */
json_t *ww_db_describe_series(ww_db *db, int64_t series, ww_err *err);

/* {role, status, message, policy_params, code_hash, environment, driver, card, sm_clock_mhz} */
json_t *ww_db_describe_result(ww_db *db, int64_t series, int64_t run, ww_err *err);

#endif
