/* What the tuner calls a class and a variant. */
#ifndef WW_BENCH_TUNE_NAMES_H
#define WW_BENCH_TUNE_NAMES_H

#include "bench/tune/classes.h"

/* Appends "I32, 2^22 < items <= 2^26". */
void ww_class_show(const ww_tune_class *tuned, ww_buf *out);

/* Appends what turns the present policy into this one: "stages=5", or its whole name for --policy
 * if the algorithms differ. With `from` NULL it is always whole. */
void ww_policy_show(const ww_policy_type *type, const void *policy, const void *from, ww_buf *out);

#endif
