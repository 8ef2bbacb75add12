/* The headers and the query string of a request. Names belong in the query string, because the path
 * arrives with %2F already decoded to a slash.
 *
 * Functions that serve a request return 0, -1 for a failure of the server, or the status with
 * which they refuse it. */
#ifndef WW_SERVER_SERVICE_HTTP_REQUEST_H
#define WW_SERVER_SERVICE_HTTP_REQUEST_H

#include <jansson.h>
#include <microhttpd.h>

#include <warpwatch/error.h>

#define WW_REFUSE(err, status, ...) (ww_err_set(err, WW_ERR_FAILED, __VA_ARGS__), status)

/* The status of a request whose spool failed. */
static inline int ww_spool_failure(const ww_err *err)
{
    return err->kind == WW_ERR_UNSUPPORTED ? MHD_HTTP_SERVICE_UNAVAILABLE : -1;
}

/* NULL if it is absent. */
static inline const char *ww_header(struct MHD_Connection *connection, const char *name)
{
    return MHD_lookup_connection_value(connection, MHD_HEADER_KIND, name);
}

/* Fills the object `query` with strings. Refuses a parameter that is repeated, is not text, or is
 * not among `known`, which ends with NULL: a mistyped filter must not be ignored. */
int ww_query_read(struct MHD_Connection *connection, const char *const *known, json_t *query,
                  ww_err *err);

#endif
