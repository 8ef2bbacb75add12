/* What a search has found so far, in a file beside the tunings, so that it can be resumed.
 *
 * Each line is a JSON object: a class's identity, the seconds that it has had, whether it is
 * finished, and the candidates that are new or were measured again. A line that was cut short, or
 * is for other states or other code, is passed over. */
#ifndef WW_BENCH_TUNE_JOURNAL_H
#define WW_BENCH_TUNE_JOURNAL_H

#include "bench/tune/classes.h"

/* A zeroed one is not open. */
typedef struct {
    char *path;
    int fd;
} ww_journal;

/* Fails while another search has it open. */
int ww_journal_open(const char *tunings_path, ww_journal *journal, ww_err *err);

/* Adds its candidates to their classes, and returns how many variants those then have. */
size_t ww_journal_replay(const ww_journal *journal, ww_tune_classes *classes);

int ww_journal_append(const ww_journal *journal, ww_tune_class *tuned, ww_err *err);

/* Removes the file, unless it is needed and holds something. */
void ww_journal_close(ww_journal *journal, bool is_needed);

#endif
