/* The figures by which results are compared from one commit to the next. */
#ifndef WW_CORE_RUN_LEVEL_H
#define WW_CORE_RUN_LEVEL_H

#include "core/run/run.h"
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

/* The level of one round, which has at least one sample. `summary` is that of the samples. */
ww_level ww_samples_level(const double *samples, size_t count, ww_better better,
                          const ww_summary *summary);

/* The level of the result's time. `summary` is that of the result. */
ww_level ww_result_level(const ww_result *result, const ww_summary *summary);

#endif
