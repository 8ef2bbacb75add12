/* Measures the finalists afresh beside the present policy, in rounds with a new worker each, and
 * names a winner only for a gain beyond the noise between those rounds. */
#ifndef WW_BENCH_TUNE_FINALS_H
#define WW_BENCH_TUNE_FINALS_H

#include "bench/tune/classes.h"

/* For the classes on the session's device. */
int ww_finals_run(ww_session *session, ww_tune_classes *classes, ww_err *err);

/* About how long they take for all classes. */
double ww_finals_seconds(const ww_arguments *args, const ww_tune_classes *classes);

#endif
