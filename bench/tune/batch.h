/* A batch: some of a class's candidates, measured side by side in one state. */
#ifndef WW_BENCH_TUNE_BATCH_H
#define WW_BENCH_TUNE_BATCH_H

#include "bench/tune/classes.h"

typedef struct {
    size_t *at;
    size_t count;
} ww_indexes;

/* It must not be moved or copied, since the tally points at the job. */
typedef struct {
    ww_job job;
    ww_tally tally; /* its entries are the candidates, in the order given */
} ww_batch;

void ww_batch_start(const ww_tune_class *tuned, size_t state, const ww_indexes *candidates,
                    ww_method method, ww_batch *batch);
void ww_batch_free(ww_batch *batch);

#endif
