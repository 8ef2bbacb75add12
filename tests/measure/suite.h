/* A made-up nightly suite whose noise is independent and has heavy tails. */
#ifndef WW_TESTS_MEASURE_SUITE_H
#define WW_TESTS_MEASURE_SUITE_H

#include "tests/support/nights.h"

typedef struct {
    size_t series;
    double step_chance; /* for each series and night */
    ww_random random;
    int nights; /* stored so far */
    double *us;
} made_suite;

int store_night(made_suite *suite, ww_db *db, ww_err *err);

/* Whether `check` fails the newest night, and how many slowdowns it lists. */
int check_night(ww_db *db, bool *red, size_t *slowdowns, ww_err *err);

#endif
