/* Runs two commands in turns until their difference is decided (docs/reference/ab.md). */
#ifndef WW_SERVER_DRIVE_AB_COMPARISON_H
#define WW_SERVER_DRIVE_AB_COMPARISON_H

#include "server/drive/ab/judge.h"
#include "server/formats/files.h"

typedef struct {
    char *const *commands; /* the old one and the new one */
    int rounds, max_rounds, timeout_s;
    const char *keep; /* a folder, or NULL */
    const ww_file_options *files;
    ww_ab_question question;
    void (*say)(const char *format, ...) WW_PRINTF(1); /* gets progress and warnings */
} ww_ab_plan;

/* Returns the report. It changes this process's environment, and after a signal such as Ctrl-C it
 * cleans up and does not return. */
json_t *ww_ab_compare(const ww_ab_plan *plan, ww_err *err);

#endif
