/* The figures by which results are compared from one commit to the next. */
#ifndef WW_CORE_RUN_LEVEL_H
#define WW_CORE_RUN_LEVEL_H

#include "core/run/stats.h"
#include "core/run/unit.h"

/* NAN marks what a result has too little data for. */
typedef struct {
    /* The mean of a round's samples without the worst tenth. With several rounds it is the median
     * of those means. It is steadier than the median of the samples, which jumps with the timer's
     * resolution and between the modes of a bimodal distribution. */
    double value;
    double spread;      /* the deviation of the samples, as a fraction of the value */
    double round_error; /* the standard error of `value` by the rounds, likewise */
} ww_level;

/* The samples of one metric, in the order in which they were taken. */
typedef struct {
    const double *at;
    size_t count;
    const size_t *round_sizes; /* they add up to `count` */
    size_t rounds;             /* 0 means one */
} ww_sample_set;

/* `summary` is that of the samples. Where none were kept, it stands in for them. */
ww_level ww_level_of(ww_sample_set samples, const ww_summary *summary, ww_better better);

#endif
