/* Keeps a winner's diff small. */
#ifndef WW_BENCH_TUNE_SIMPLIFY_H
#define WW_BENCH_TUNE_SIMPLIFY_H

#include "bench/tune/race.h"

/* A search also changes fields that make no difference, and those would clutter a diff. So this
 * tries the best candidate with each of them put back, and then with all that did no harm. */
int ww_race_simplify(ww_race *race, ww_err *err);

#endif
