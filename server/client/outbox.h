/* A folder in which runs wait until a server has them. They are run documents, so a converted file
 * keeps the commit that it was given on its own night. Several jobs may share one folder. */
#ifndef WW_SERVER_CLIENT_OUTBOX_H
#define WW_SERVER_CLIENT_OUTBOX_H

#include "core/run/run.h"

/* Writes the runs as one file, and returns its path for the caller to free; NULL on failure. */
char *ww_outbox_put(const char *folder, const ww_runs *runs, ww_err *err);

/* Appends the paths of the files that wait, oldest first. A folder that is absent has none. */
int ww_outbox_list(const char *folder, ww_strings *paths, ww_err *err);

#endif
