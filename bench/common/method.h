/* How a result is sampled, and when that stops (docs/reference/measuring.md). */
#ifndef WW_BENCH_COMMON_METHOD_H
#define WW_BENCH_COMMON_METHOD_H

#include <stdbool.h>

#include "core/base/json.h"

/* The axis and value that keep hot batch timings apart. */
#define WW_CACHE_AXIS "Cache"
#define WW_CACHE_HOT "hot"

typedef enum {
    WW_STOP_SAMPLE_COUNT,
    WW_STOP_STDREL,
    WW_STOP_ENTROPY,
    WW_CRITERION_COUNT,
} ww_criterion;

extern const char *const ww_criterion_names[WW_CRITERION_COUNT];

typedef struct {
    int criterion; /* a ww_criterion */
    int min_samples;
    double timeout_s;

    int target_samples;
    double min_time_s, max_noise_percent;
    double max_angle_degrees, min_r2;

    double throttle_percent, throttle_delay_s;
    int batch_size; /* launches in a hot sample */
    bool no_gate;
} ww_method;

/* One round's share of the counts and times. */
ww_method ww_method_per_round(const ww_method *method, int rounds);

/* The same method, but stopping after that many samples or seconds. */
ww_method ww_method_counted(const ww_method *method, int samples, double timeout_s);

json_t *ww_method_to_json(const ww_method *method);
int ww_method_from_json(const json_t *json, ww_method *method, ww_err *err);

#endif
