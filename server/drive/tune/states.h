/* The states that the baseline measures, and what another variant's results say of them. */
#ifndef WW_SERVER_DRIVE_TUNE_STATES_H
#define WW_SERVER_DRIVE_TUNE_STATES_H

#include "core/base/hash.h"
#include "core/run/metric.h"

typedef struct {
    char key[WW_HASH_TEXT_SIZE];
    json_t *series; /* its benchmark, axes, metric and unit */
    ww_better better;
} ww_tune_state;

/* Sorted by their keys, so that all jobs of a search have one order. */
typedef struct {
    ww_tune_state *at;
    size_t count;
    char *device; /* the first */
    bool is_gpu;  /* all of them */
} ww_tune_states;

/* They are the results that are ok and whose main metric is positive and has a direction. Where
 * there is a policy `default`, the other policies are left out. */
int ww_tune_states_find(const ww_runs *baseline, ww_tune_states *states, ww_err *err);

/* Sets for each state the logarithm of its value, negated where higher is better. A status other
 * than ok is that of the first state without a value, and `err` then says more. */
ww_status ww_tune_states_read(const ww_tune_states *states, const ww_runs *runs, double *levels,
                              ww_err *err);

/* Of the kernels of every state. False unless all are known. */
bool ww_tune_states_fingerprint(const ww_tune_states *states, const ww_runs *runs,
                                char hex[WW_HASH_TEXT_SIZE]);

void ww_tune_states_free(ww_tune_states *states);

#endif
