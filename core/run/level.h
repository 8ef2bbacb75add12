/* The figures by which results are compared from one commit to the next. */
#ifndef WW_CORE_RUN_LEVEL_H
#define WW_CORE_RUN_LEVEL_H

#include "core/run/run.h"
#include "core/run/unit.h"

/* NAN marks what a result has too little data for. */
typedef struct {
    /* The mean of a round's samples without the worst tenth; of several rounds, the median. It is
     * steadier than the median of the samples, which jumps with the timer's ticks and between the
     * modes of a two-humped distribution. */
    double value;
    double spread;      /* the deviation of the samples, as a fraction of the value */
    double round_error; /* the standard error of `value` by the rounds, likewise */
} ww_level;

/* Of one round of at least one sample, and their summary. */
ww_level ww_samples_level(const double *samples, size_t count, ww_better better,
                          const ww_summary *summary);

/* Of the result's time, whose summary this is. */
ww_level ww_result_level(const ww_result *result, const ww_summary *summary);

#endif
