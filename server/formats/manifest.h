/* A manifest: CSV that names the commit of each result file (docs/reference/importing.md). */
#ifndef WW_SERVER_FORMATS_MANIFEST_H
#define WW_SERVER_FORMATS_MANIFEST_H

#include <jansson.h>

#include "core/base/text.h"

/* NULL for an empty cell. */
typedef struct {
    char *file, *policy_params; /* paths from the working directory */
    char *commit, *branch, *device;
    char *date;     /* as ww_run.started_at */
    json_t *labels; /* an object of the axes to add */
    size_t line;
} ww_manifest_row;

typedef struct {
    ww_manifest_row *at;
    size_t count;
    ww_strings unread; /* the headings of the columns that mean nothing here */
} ww_manifest;

/* Every row has a file. An error names the manifest and the line. The caller frees `manifest`
 * either way. */
int ww_manifest_read(const char *path, ww_manifest *manifest, ww_err *err);
void ww_manifest_free(ww_manifest *manifest);

#endif
