/* The figures by which results are compared from one commit to the next. */
#ifndef WW_CORE_RUN_LEVEL_H
#define WW_CORE_RUN_LEVEL_H

#include "core/run/run.h"

/* NAN marks what a result has too little data for. */
typedef struct {
    /* The mean of a round's samples without the slowest tenth; of several rounds, the median. It is
     * steadier than the median of the samples, which jumps with the timer's ticks and between the
     * modes of a two-humped distribution. */
    double ns;
    double spread;      /* the deviation of the samples, as a fraction of the time */
    double round_error; /* the standard error of `ns` by the rounds, likewise */
} ww_level;

/* `summary` is that of the result. */
ww_level ww_result_level(const ww_result *result, const ww_summary *summary);

#endif
