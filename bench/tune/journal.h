/* What a search has found so far, in a file beside the tunings, so that it can be resumed.
 *
 * Each line is a JSON object: a class's identity, the seconds that it has had, whether it is
 * finished, and the candidates that are new or were measured again. A line that was cut short, or
 * is for other states or other code, is passed over. */
#ifndef WW_BENCH_TUNE_JOURNAL_H
#define WW_BENCH_TUNE_JOURNAL_H

#include "bench/tune/classes.h"

/* Adds the file's candidates to their classes. Returns how many, which is 0 without the file. */
size_t ww_journal_replay(const char *path, ww_tune_classes *classes);

int ww_journal_append(const char *path, ww_tune_class *class, ww_err *err);

#endif
