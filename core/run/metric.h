/* What a result measured. The run document spells the time and the other metrics differently; from
 * here on they are all alike. */
#ifndef WW_CORE_RUN_METRIC_H
#define WW_CORE_RUN_METRIC_H

#include "core/run/level.h"
#include "core/run/run.h"

#define WW_TIME_METRIC "time"

/* Sums of squares of such values stay finite. */
#define WW_MAX_VALUE 1e100

enum {
    WW_MAX_METRICS = 4096, /* of one result */
    WW_MAX_UNIT = 100,     /* bytes */
};

/* The result owns the texts. */
typedef struct {
    const char *name, *unit;
    ww_better better;
    ww_summary summary;
    ww_level level;
} ww_metric;

typedef struct {
    ww_metric *at;
    size_t count;
} ww_metrics;

/* The metrics of a checked result; there are none unless it is ok. The main one comes first: the
 * time, or else the first that is judged. The caller frees `at`. */
ww_metrics ww_result_metrics(const ww_result *result);

/* Multiplies its values, to change the unit. */
void ww_metric_scale(ww_metric *metric, double factor);

/* Adds an entry to a result's `metrics`, which may be NULL as yet, and returns it. `values` is a
 * number, or an array of samples, and is taken. Null, which stands for a value that is not finite,
 * adds nothing and returns NULL. */
json_t *ww_add_metric(json_t **metrics, const char *name, json_t *values, const char *unit,
                      ww_better better);

/* Adds a further value to such an entry, which then has samples. */
void ww_add_metric_sample(json_t *entry, double value);

/* Checks one entry against the rules of the run document. An error begins with its place, as
 * core/base/json_fields.h describes. */
int ww_check_metric(const char *name, const json_t *entry, ww_err *err);

/* Checks all of the result's `metrics`, and counts those that were measured. */
int ww_check_metrics(const ww_result *result, size_t *count, ww_err *err);

/* The change from one value to another as a fraction of the first; not finite if that is 0. */
double ww_relative_change(double before, double after);

#endif
