/* Histories of real noise with planted steps. A recording in tests/measure/noise holds one card's
 * `device`, and 50 `series` of unchanged CUB code that each have 80 `runs` with `samples_ns`. */
#ifndef WW_TESTS_MEASURE_PLANTED_H
#define WW_TESTS_MEASURE_PLANTED_H

#include "tests/support/nights.h"

enum {
    NIGHTS = 60,
    FIRST_JUDGED_NIGHT = 10, /* nothing is planted before it */
};

typedef struct {
    size_t series;
    int night;
    double factor;
} step;

typedef struct {
    step *at;
    size_t count;
} steps;

typedef struct {
    ww_runs runs; /* one a night, of the commits c0, c1 and so on */
    steps steps;
} planted_history;

/* Reads a gzipped recording. */
json_t *read_recording(const char *path, ww_err *err);

/* Each night runs on one of the cards, which are of one model. */
planted_history plant_history(json_t **cards, size_t count, ww_random *random);
void planted_history_free(planted_history *history);

/* Of the series that an entry of a report names. */
size_t planted_series_index(const planted_history *history, const json_t *entry);

#endif
