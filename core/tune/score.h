/* From a candidate's timings to its score. Lower is better, and 0.01 is about 1%. */
#ifndef WW_CORE_TUNE_SCORE_H
#define WW_CORE_TUNE_SCORE_H

#include "core/tune/search.h"

enum {
    WW_MAX_CONTENDERS = 4
};

void ww_timing_add(ww_timing *timing, double log_ns, int samples);

/* How far a candidate is behind another, as the mean over the first states. */
double ww_candidate_gap(const ww_candidate *candidate, const ww_candidate *other, size_t states);

/* Scores one that has been timed in every state. */
void ww_search_score(const ww_search *search, ww_candidate *candidate);

/* The best of many measurements is biased by noise, so the leaders should be measured again. Lists
 * those that are close to the best and have fewer than `enough_samples`, and returns their number.
 */
size_t ww_search_contenders(const ww_search *search, int enough_samples,
                            size_t contenders[WW_MAX_CONTENDERS]);

#endif
