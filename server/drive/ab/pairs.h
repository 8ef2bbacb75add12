/* Judges one series by the differences between two builds in interleaved rounds. Each round counts
 * once, however many samples it took, since the samples of a process share its offset.
 * docs/reference/ab.md has the method and its measured errors. */
#ifndef WW_SERVER_DRIVE_AB_PAIRS_H
#define WW_SERVER_DRIVE_AB_PAIRS_H

#include "server/judge/detect/detect.h"

enum {
    /* By default. */
    WW_AB_ROUNDS = 4,
    WW_AB_MAX_ROUNDS = 16,
    WW_AB_MAX_ROUNDS_AGAINST = 40, /* one series costs little */
};

/* Differences are those of levels, which are natural logarithms. */
typedef struct {
    double difference;
    double margin; /* half the width of its 95% interval */
    double noise;  /* the deviation of one run's level */
    ww_verdict verdict;
    bool decided; /* more rounds would hardly alter the verdict */
} ww_paired;

/* Asks whether there is any change. There are at least two differences. */
ww_paired ww_judge_pairs(const double *differences, size_t count,
                         const ww_sensitivity *sensitivity);

/* Asks whether the difference is nearer to `expected`, which confirms it, or to none. */
ww_paired ww_judge_pairs_against(const double *differences, size_t count, double expected);

#endif
