/* The search of `warpwatch tune`. It keeps the cores building variants, and times them one at a
 * time. A GPU's variants are timed while others are built. Any others are timed between batches of
 * builds, since they may be measuring the CPU. */
#ifndef WW_SERVER_DRIVE_TUNE_EXPLORE_H
#define WW_SERVER_DRIVE_TUNE_EXPLORE_H

#include "server/drive/tune/tuner.h"

/* Goes on until only the finals fit in the budget, or no variant is left, which sets `exhausted`.
 * No build is running afterwards. */
int ww_tune_explore(ww_tuner *tuner, bool *exhausted, ww_err *err);

#endif
