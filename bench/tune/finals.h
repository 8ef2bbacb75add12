/* Measures the rounds of the finals (core/tune/finals.h), each in a new worker. */
#ifndef WW_BENCH_TUNE_FINALS_H
#define WW_BENCH_TUNE_FINALS_H

#include "bench/tune/classes.h"
#include "core/tune/finals.h"

/* Where there is time for all. */
int ww_finals_rounds(const ww_arguments *args);

/* For the classes on the session's device. Rounds beyond the least are taken only while they fit in
 * `seconds`. */
int ww_finals_run(ww_session *session, ww_tune_classes *classes, double seconds, ww_err *err);

/* About how long they take for the first `count` classes. The first `decided` of those have chosen
 * their finalists, if any. */
double ww_finals_seconds(const ww_tune_classes *classes, size_t decided, size_t count, int rounds);

#endif
