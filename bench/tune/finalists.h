/* Chooses the finalists: the candidates that are compared with the present policy at the end. */
#ifndef WW_BENCH_TUNE_FINALISTS_H
#define WW_BENCH_TUNE_FINALISTS_H

#include "bench/tune/race.h"

/* A search also changes fields that make no difference, and those would clutter a diff. So this
 * tries the best candidate with each of them put back, and then with all that did no harm. */
int ww_race_simplify(ww_race *race, ww_err *err);

/* Fills in the class's finalists: the best, and the least changed of those that are as good. */
void ww_choose_finalists(ww_tune_class *tuned);

/* How many fields a candidate changes; more than there are if it changes the algorithm. */
size_t ww_changed_fields(const ww_search *search, size_t candidate);

#endif
