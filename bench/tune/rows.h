/* Puts the outcome of a search into a document of tunings, and leaves its other rows as they are.
 */
#ifndef WW_BENCH_TUNE_ROWS_H
#define WW_BENCH_TUNE_ROWS_H

#include "bench/tune/classes.h"

/* The file's document, or one without rows if the file is absent or empty. */
json_t *ww_rows_read(const char *path, const ww_policy_type *type, ww_err *err);

/* Updates the document so that it selects the winner for the whole class. It adds no row if the
 * document already selects that policy. */
int ww_rows_update(json_t *document, const ww_tune_class *tuned, ww_err *err);

#endif
