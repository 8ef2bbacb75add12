/* One result file to runs. A format is one ww_importer, declared here and listed in importer.c. It
 * is recognised by its content, so callers never name it. */
#ifndef WW_SERVER_FORMATS_IMPORTER_H
#define WW_SERVER_FORMATS_IMPORTER_H

#include "core/base/hash.h"
#include "core/run/run.h"
#include "server/formats/parts.h"

#define WW_UNKNOWN_DEVICE "unknown device"

/* What the command says about files that do not say it themselves. NULL where it does not. */
typedef struct {
    const char *name, *unit;
    bool ignore_path; /* files that are compared must pair, so their names name no benchmark */
} ww_file_hints;

typedef struct {
    const char *path; /* "-" is standard input */
    bool in_parts;    /* a long array of runs may be read a few at a time */
    ww_file_hints hints;
    ww_parts parts;
    size_t runs_before; /* in the earlier parts */
    ww_runs runs;
    ww_strings warnings;
    ww_strings remarks; /* how it was read, where the user may have meant something else */
    /* Another program wrote it. Its runs then lack an id, and may lack a commit and a start. */
    bool converted;
    bool guessed_device; /* the device's name only describes it, so --device replaces it */
    /* A hash of what a converted file says, however it was saved. A file that grows, as a history
     * does, has one for each run instead. The runs' ids come from these. */
    ww_hash fingerprint;
    struct {
        ww_hash *at;
        size_t count;
    } run_fingerprints;
    struct {
        json_t *index;
        size_t run, result;
    } cursor; /* belongs to collect.c */
} ww_result_file;

enum {
    WW_OTHER_FORMAT = 1
};

typedef struct ww_sheet ww_sheet; /* server/formats/sheet.h */

/* A format has the functions for each form that its files take: JSON, other text, or CSV. */
typedef struct {
    const char *source;      /* "source.format" of the runs it converts; NULL for our own format */
    const char *description; /* for the user whose file is of no format */
    bool (*recognizes)(const json_t *document); /* cheap, and never an error */
    int (*parse)(const json_t *document, ww_result_file *file, ww_err *err); /* no database */
    /* Gets what is not valid JSON as a whole. Returns WW_OTHER_FORMAT, and leaves the file as it
     * is, unless the text is of this format. */
    int (*read_text)(const char *text, ww_result_file *file, ww_err *err);
    bool (*is_header)(const ww_strings *cells);
    int (*read_sheet)(ww_sheet *sheet, ww_err *err); /* may return WW_OTHER_FORMAT too */
} ww_importer;

extern const ww_importer ww_importer_run_document;
extern const ww_importer ww_importer_nvbench;
extern const ww_importer ww_importer_gbench;
extern const ww_importer ww_importer_pytest;
extern const ww_importer ww_importer_llama_bench;
extern const ww_importer ww_importer_github_action;
extern const ww_importer ww_importer_nccl;
extern const ww_importer ww_importer_ncu;
extern const ww_importer ww_importer_gbench_csv;
extern const ww_importer ww_importer_own_csv;
extern const ww_importer ww_importer_liger;
extern const ww_importer ww_importer_plain_csv;
extern const ww_importer ww_importer_triton;
extern const ww_importer ww_importer_lines;

/* Fills a file of which only `path`, `in_parts` and `hints` are set, or replaces its runs by the
 * next while `parts.more`. An error names the file, the place and the cause. The caller frees it
 * either way, after which it can be read again. */
int ww_result_file_read(ww_result_file *file, ww_err *err);
void ww_result_file_free(ww_result_file *file);

/* For a format whose text stands for a JSON document: parses that document, and frees it. */
int ww_import_document(const ww_importer *format, json_t *document, ww_result_file *file,
                       ww_err *err);

#endif
