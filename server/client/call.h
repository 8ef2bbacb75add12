/* Calls a route of a warpwatch server. Every route is idempotent, so a transient failure is retried
 * with exponential backoff. */
#ifndef WW_SERVER_CLIENT_CALL_H
#define WW_SERVER_CLIENT_CALL_H

#include <jansson.h>

#include "core/base/buf.h"

typedef struct {
    char *url;   /* with any path prefix, and without a slash at the end */
    char *token; /* or NULL */
    int retries;
    void (*say)(const char *format, ...) WW_PRINTF(1); /* hears of each retry and warning */
} ww_remote;

/* Sets the URL and the token from what a user gave. The caller frees `remote` either way. */
int ww_remote_set(ww_remote *remote, const char *url, const char *token, ww_err *err);
void ww_remote_free(ww_remote *remote);

/* The answer of the route below /api/v1/, or NULL. `parameters` is NULL, or names and values in
 * turn up to a NULL name; a NULL value is left out. A `body` makes it a POST. What the server
 * refuses as bad input fails with the very words that the command has for it under --db. */
json_t *ww_remote_call(const ww_remote *remote, const char *route, const char *const *parameters,
                       const ww_buf *body, ww_err *err);

#endif
