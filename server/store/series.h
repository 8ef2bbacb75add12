/* Reading series and their results for the analysis. */
#ifndef WW_SERVER_STORE_SERIES_H
#define WW_SERVER_STORE_SERIES_H

#include "core/db/db.h"
#include "core/run/metric.h"

/* A result as the analysis sees it. Figures are NAN where they are unknown. */
typedef struct {
    int64_t series, run;
    int rank; /* for the caller: it orders the policies of one run */
    ww_status status;
    ww_role role;
    int64_t params;   /* equal for equal parameters, and 0 where they are not given */
    uint64_t code;    /* likewise */
    uint64_t kernels; /* likewise, whatever they are called */
    bool untimed;     /* it is skipped, and only its kernels were recorded */
    ww_better better; /* of its series */
    bool main_metric; /* of its result */
    double level, median, mean, spread, round_error;
    double min, stddev, sample_count;
} ww_measurement;

typedef struct {
    ww_measurement *at;
    size_t count;
} ww_measurements;

/* Appends the series' results in the runs whose ids lie in first_run..last_run. */
int ww_db_load_measurements(ww_db *db, int64_t series, int64_t first_run, int64_t last_run,
                            ww_measurements *measurements, ww_err *err);

/* What a series measures, as far as judging it depends on that. */
typedef struct {
    ww_better better;
    bool is_time;
} ww_series_kind;

int ww_db_load_series_kind(ww_db *db, int64_t series, ww_series_kind *kind, ww_err *err);

/* Appends the series of the other policies on the same state, device and metric, if `series` is
 * that of the default policy. Where there is a time, policies compete in nothing else. */
int ww_db_find_rivals(ww_db *db, int64_t series, ww_ids *rivals, ww_err *err);

/* Appends the series that have a result in any of the runs, in the order of their names. Those that
 * are never judged are left out, unless the result failed. */
int ww_db_find_series(ww_db *db, const ww_ids *runs, ww_ids *series, ww_err *err);

/* Whether a run of `commit` has an ok result of another metric for the series' state and policy. */
int ww_db_has_other_metric(ww_db *db, int64_t series, int64_t commit, bool *has, ww_err *err);

/* The last of the runs to start that has a result of the series, or 0. */
int ww_db_find_newest_result(ww_db *db, int64_t series, const ww_ids *runs, int64_t *run,
                             ww_err *err);

/* {benchmark, axes, policy, device, metric, unit} */
json_t *ww_db_describe_series(ww_db *db, int64_t series, ww_err *err);

/* {role, status, message, policy_params, code_hash, kernels, bytes, items, device, environment,
 * driver, card, sm_clock_mhz}. The status is "missing" if the run has no result of the series. */
json_t *ww_db_describe_result(ww_db *db, int64_t series, int64_t run, ww_err *err);

/* Whether a run of `commit` recorded only the kernels of the series' state and policy. */
int ww_db_is_untimed(ww_db *db, int64_t series, int64_t commit, bool *untimed, ww_err *err);

/* An entry of a run's `machine_code`. Fails as WW_ERR_NOT_FOUND if no run has brought it. */
json_t *ww_db_load_machine_code(ww_db *db, const char *code_hash, ww_err *err);

#endif
