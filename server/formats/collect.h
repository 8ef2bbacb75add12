/* Builds runs from a file that lists values one by one. The values of one state and policy join in
 * one result, and a repeated value becomes a sample. Each call works on the run or result that was
 * chosen last, and adds its arguments to that run's fingerprint. */
#ifndef WW_SERVER_FORMATS_COLLECT_H
#define WW_SERVER_FORMATS_COLLECT_H

#include "core/run/metric.h"
#include "server/formats/importer.h"

/* Chooses the run that has these facts, each of which may be NULL, and adds it if it is new. `key`
 * tells further runs apart. The pointer lasts until the next call. */
ww_run *ww_collect_run(ww_result_file *file, const char *commit, const char *device,
                       const char *key);

/* Likewise chooses a result of that run. Takes `axes`. Either it or `policy` may be NULL. */
ww_result *ww_collect_result(ww_result_file *file, const char *benchmark, json_t *axes,
                             const char *policy);

/* A value of ww_collected.better that leaves the direction to the unit. */
#define WW_BETTER_BY_UNIT WW_BETTER_COUNT

typedef struct {
    const char *metric; /* NULL names it after its unit: time, memory, throughput, ... */
    double value;       /* one that is not finite, or a time of 0, was not measured */
    const char *unit;   /* NULL takes that of --unit, and fails without one */
    ww_better better;
    double stddev; /* of the samples whose mean it is; 0 if that is unknown */
} ww_collected;

int ww_collect_value(ww_result_file *file, ww_collected value, ww_err *err);

/* Adds anything else that tells this measurement from others to the fingerprint. Accepts NULL. */
void ww_collect_fact(ww_result_file *file, const char *text);

/* The benchmark of a file that names none: --name, or else the file's name without its ending.
 * Where that cannot serve, it is `fallback`. The caller frees it. */
char *ww_name_benchmark(ww_result_file *file, const char *fallback);

/* For importer.c, after the last value. Results without any become skipped. */
void ww_collect_finish(ww_result_file *file);

#endif
