/* Writes runs to standard output or to a folder, holding one at a time. */
#ifndef WW_SERVER_FORMATS_EXPORT_H
#define WW_SERVER_FORMATS_EXPORT_H

#include "server/formats/results_csv.h"

/* Set `folder`, `as_csv` and `csv`, and zero the rest. */
typedef struct {
    const char *folder; /* gets a file for each run document; NULL prints them as an array */
    bool as_csv;
    ww_results_csv csv; /* its axes are needed from the beginning, and are freed here */
    size_t runs;        /* so far */
    ww_buf text;        /* yet to be written */
} ww_export;

void ww_export_begin(ww_export *export);
int ww_export_run(ww_export *export, ww_run *run, bool excluded, ww_err *err);
int ww_export_end(ww_export *export, ww_err *err);

/* May be called without ww_export_end, after an error. */
void ww_export_free(ww_export *export);

#endif
