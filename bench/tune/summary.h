/* What the tuner prints when it is done. */
#ifndef WW_BENCH_TUNE_SUMMARY_H
#define WW_BENCH_TUNE_SUMMARY_H

#include "bench/tune/classes.h"

/* A row for each class, and a line of totals. */
void ww_tune_summary(const ww_tune_classes *classes, ww_buf *out);

#endif
