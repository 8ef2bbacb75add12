/* Which policies to try next, given how those so far have done. It measures nothing itself.
 *
 * Each algorithm has its best few candidates, and new ones are a few moves away from those. The
 * algorithm that is ahead or gaining gets more of the tries, and so do the fields whose changes
 * have mattered and the moves that have helped. The same seed and the same scores give the same
 * search. */
#ifndef WW_CORE_TUNE_SEARCH_H
#define WW_CORE_TUNE_SEARCH_H

#include <warpwatch/policy.h>

#include "core/run/run.h"

enum {
    WW_PRESENT = 0 /* the candidate that is in use today, and that the others have to beat */
};

typedef struct {
    double log_ns; /* the mean over its measurements, by their samples */
    int samples;
} ww_timing;

typedef struct {
    void *policy; /* NULL for a present one whose fields are unknown */
    int parent;   /* the index of the one that it was made from, or -1 */
    ww_status status;
    ww_timing *timings; /* for each state */
    double score; /* about the logarithm of its time over the first candidate's; NAN at first */
    bool is_duplicate; /* it is another one's code, and has only that one's score */
    bool is_unsaved;
} ww_candidate;

typedef struct {
    ww_problem problem; /* for its policy type, and for that type's may_fit */
    size_t states;
    unsigned algorithms; /* a bit for each that may be tried; 1 for a type without algorithms */
    uint64_t seed;
    bool (*is_fixed)(const ww_policy_field *field); /* optional: the field is left alone */

    /* The rest starts zeroed. */
    ww_candidate *at;
    size_t count;
} ww_search;

/* 0 for a type without algorithms. */
int ww_search_algorithm(const ww_search *search, const void *policy);

/* Only before anything is scored. */
void ww_search_add_state(ww_search *search);

/* The candidate with this policy, which is added unless it is there. Only the first may be NULL. */
size_t ww_search_add(ww_search *search, const void *policy, int parent);

/* Whether a policy is valid, of an algorithm that is searched, and not known to be too large. */
bool ww_search_allows(const ww_search *search, const void *policy);

/* Adds up to that many new candidates; fewer when it finds no more. */
void ww_search_propose(ww_search *search, size_t count);

/* Likewise, but anywhere in the ranges, for a search that has nothing to start from. The type has
 * no algorithms. */
void ww_search_scatter(ww_search *search, size_t count);

/* Fills `ranked` with the indexes of the best scored candidates, without duplicates, and returns
 * how many there are. */
size_t ww_search_rank(const ww_search *search, size_t *ranked, size_t most);

void ww_search_free(ww_search *search);

#endif
