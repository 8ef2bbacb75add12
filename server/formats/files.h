/* From the files and options of a command line to runs (docs/reference/importing.md). Every command
 * that takes result files reads them through here. */
#ifndef WW_SERVER_FORMATS_FILES_H
#define WW_SERVER_FORMATS_FILES_H

#include "core/run/run.h"

/* NULL for what the user did not give. */
typedef struct {
    const char *commit, *manifest, *branch, *device, *policy_axis, *policy_params, *selection;
    ww_strings labels;       /* AXIS=VALUE */
    const char *name, *unit; /* of the benchmark and the values, where a file gives none */
    ww_strings better;       /* as for ww_direct_metrics */
} ww_file_options;

/* Frees the lists. */
void ww_file_options_free(ww_file_options *options);

/* Checks the options by themselves, for a command that has yet to measure its files. */
int ww_file_options_check(const ww_file_options *options, ww_err *err);

/* The error for a file of no known format begins with this. */
#define WW_UNKNOWN_FORMAT "unknown format"

/* What the runs are for. It decides the commit of a file that is given none. */
typedef enum {
    WW_FILES_TO_STORE,   /* the CI's or the checkout's; having none is an error */
    WW_FILES_TO_SEND,    /* likewise, and every file is checked before the first is visited */
    WW_FILES_TO_CHECK,   /* the CI's or the checkout's, or else "unknown" */
    WW_FILES_TO_COMPARE, /* the file's name */
} ww_file_use;

typedef struct {
    const ww_file_options *options;
    const ww_strings *paths; /* "-" is standard input; with a manifest, none means all of its */
    ww_file_use use;
    void (*say)(const char *format, ...) WW_PRINTF(1); /* gets remarks and warnings */
    json_t *said; /* optional: as in ww_remarks, for a command that reads files again and again */
} ww_files;

/* Gets the runs of one file, and may move them out. A long array of run documents that is to be
 * stored or sent takes several visits. Anything but 0 is an error. */
typedef int ww_file_visitor(const char *path, ww_runs *runs, void *context, ww_err *err);

/* Takes the files one at a time, so that years of them fit in memory. An error names the file, the
 * place and the cause. Unless they are checked first, it may come after any number of visits, so
 * the visitor's work must be undone then. */
int ww_files_each(const ww_files *files, ww_file_visitor *visit, void *context, ww_err *err);

/* Appends the runs of all the files. The caller frees `runs` either way. */
int ww_files_read(const ww_files *files, ww_runs *runs, ww_err *err);

#endif
