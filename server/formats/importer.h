/* One result file to runs. A format is one ww_importer and one row in importer.c; it is recognised
 * by content, so callers never name it. */
#ifndef WW_SERVER_FORMATS_IMPORTER_H
#define WW_SERVER_FORMATS_IMPORTER_H

#include "core/base/hash.h"
#include "core/run/run.h"
#include "server/formats/parts.h"

typedef struct {
    const char *path; /* "-" is standard input */
    bool in_parts;    /* a long array of runs may be read a few at a time */
    ww_parts parts;
    size_t runs_before; /* in the earlier parts */
    ww_runs runs;
    ww_strings warnings;
    /* Another program wrote it. Its runs then lack an id and a commit, and perhaps a start. */
    bool converted;
    ww_hash fingerprint; /* of what a converted file says, however it was saved */
} ww_result_file;

typedef struct {
    const char *source;      /* "source.format" of the runs it converts; NULL for our own format */
    const char *description; /* for the user whose file is of no format */
    bool (*recognizes)(const json_t *document); /* cheap, and never an error */
    int (*parse)(const json_t *document, ww_result_file *file, ww_err *err); /* no database */
    /* For a writer that is known to produce broken JSON: reads `text` into `*document`, or leaves
     * that NULL if the text is not that writer's. */
    int (*salvage)(const char *text, json_t **document, ww_result_file *file, ww_err *err);
} ww_importer;

extern const ww_importer ww_importer_run_document, ww_importer_nvbench, ww_importer_gbench;

/* Fills a file of which only `path` and `in_parts` are set, or replaces its runs by the next while
 * `parts.more`. An error names the file, the place and the cause. The caller frees it either way,
 * after which it can be read again. */
int ww_result_file_read(ww_result_file *file, ww_err *err);
void ww_result_file_free(ww_result_file *file);

/* As ww_json_parse, but a bare NaN or Infinity reads as null. */
json_t *ww_parse_result_json(const ww_buf *text, ww_err *err);

#endif
