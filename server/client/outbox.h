/* A folder in which runs wait until they are stored. They are run documents, so a converted file
 * keeps the commit that it was given on its own night. Several jobs may share one folder. */
#ifndef WW_SERVER_CLIENT_OUTBOX_H
#define WW_SERVER_CLIENT_OUTBOX_H

#include "server/client/source.h"

/* Writes the runs as one file, and returns its path for the caller to free; NULL on failure. */
char *ww_outbox_put(const char *folder, const ww_runs *runs, ww_err *err);

/* Appends the paths of the files that wait, oldest first. A folder that is absent has none. */
int ww_outbox_list(const char *folder, ww_strings *paths, ww_err *err);

/* Appends the runs of one of those files. */
int ww_outbox_read(const char *path, ww_runs *runs, ww_err *err);

typedef struct {
    size_t runs, added;
} ww_sent;

/* Stores and removes the files that wait, and adds their runs to `sent`. A file that fails stays,
 * with a warning, and holds up no other; the call then fails. */
int ww_outbox_send(const char *folder, const ww_source *source, ww_sent *sent, ww_err *err);

#endif
