/* Chooses the finalists: the candidates that are compared with the present one at the end. */
#ifndef WW_CORE_TUNE_FINALISTS_H
#define WW_CORE_TUNE_FINALISTS_H

#include "core/tune/search.h"

#define WW_AS_GOOD 0.005 /* a difference of scores that does not matter */

enum {
    WW_MAX_FINALISTS = 4
};

typedef struct {
    size_t at[WW_MAX_FINALISTS], count;
} ww_finalists;

/* The best, and the least changed of those that are as good. Each seems better than the present. */
ww_finalists ww_choose_finalists(const ww_search *search);

/* The policy that the search of this one's algorithm started from. The present one has fields. */
const void *ww_search_origin(const ww_search *search, const void *policy);

/* How many fields a candidate changes; more than there are if it changes the algorithm. It is 0
 * where the present fields are unknown. */
size_t ww_changed_fields(const ww_search *search, size_t candidate);

#endif
