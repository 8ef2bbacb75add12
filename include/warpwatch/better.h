/* The direction in which a metric improves. */
#ifndef WARPWATCH_BETTER_H
#define WARPWATCH_BETTER_H

typedef enum {
    WW_BETTER_LOWER,
    WW_BETTER_HIGHER,
    WW_BETTER_NONE, /* the metric is charted, and never judged */
    WW_BETTER_COUNT,
} ww_better;

#endif
