/* The samples of one round, and whether they meet the stopping criterion. */
#ifndef WW_BENCH_WORKER_STOPPING_H
#define WW_BENCH_WORKER_STOPPING_H

#include "bench/common/method.h"

typedef struct {
    double *at;
    size_t count;
} ww_samples;

/* A zeroed one has no samples. */
typedef struct {
    ww_samples ns;
    double mean_ns, squares; /* Welford's running sums */

    /* After each sample, what the criterion watches: deviation over mean, or entropy in bits. */
    ww_samples history;

    json_t *frequencies;   /* of each distinct time */
    double frequency_bits; /* the sum of f log2 f over those */
} ww_stopping;

void ww_stopping_add(ww_stopping *stopping, const ww_method *method, double ns);

/* The criterion's name once it is met, and until then NULL. */
const char *ww_stopping_reason(const ww_stopping *stopping, const ww_method *method);

void ww_stopping_free(ww_stopping *stopping);

#endif
