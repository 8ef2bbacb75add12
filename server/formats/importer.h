/* Result files to runs. A format is one file here and one row in importer.c; it is recognised by
 * content, so callers never name it. */
#ifndef WW_SERVER_FORMATS_IMPORTER_H
#define WW_SERVER_FORMATS_IMPORTER_H

#include "core/run.h"

enum {
    WW_MAX_RESULT_FILE = 256 << 20 /* bytes */
};

typedef struct {
    const char *description;                    /* for the user whose file is of no format */
    bool (*recognizes)(const json_t *document); /* cheap, and never an error */
    int (*parse)(const json_t *document, ww_runs *runs, ww_err *err); /* touches no database */
} ww_importer;

extern const ww_importer ww_importer_run_document;

/* Appends the runs in a file; "-" is standard input. An error names the file, the place and the
 * cause. The caller frees `runs` either way. */
int ww_runs_read_file(const char *path, ww_runs *runs, ww_err *err);

#endif
