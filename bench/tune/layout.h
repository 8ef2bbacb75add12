/* A document of tunings as text. */
#ifndef WW_BENCH_TUNE_LAYOUT_H
#define WW_BENCH_TUNE_LAYOUT_H

#include "core/base/json.h"

/* Appends the document in the layout of the shipped files, where lines break by the structure and
 * never by their length, so that a changed number changes one line. */
void ww_rows_print(const json_t *document, ww_buf *out);

#endif
