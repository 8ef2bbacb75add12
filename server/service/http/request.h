/* The headers and the query string of a request. Names go into that string and never in the path,
 * which arrives with %2F already turned into a slash.
 *
 * Functions that serve a request return 0, -1 for a failure of the server, or the status with
 * which they refuse it. */
#ifndef WW_SERVER_SERVICE_HTTP_REQUEST_H
#define WW_SERVER_SERVICE_HTTP_REQUEST_H

#include <jansson.h>
#include <microhttpd.h>

#include <warpwatch/error.h>

#include "server/store/lists.h"

#define WW_REFUSE(err, status, ...) (ww_err_set(err, WW_ERR_FAILED, __VA_ARGS__), status)

/* What a spool's failure makes of a request. */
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
 * not among `known`, which ends with NULL: a mistyped filter must not pass for no filter. */
int ww_query_read(struct MHD_Connection *connection, const char *const *known, json_t *query,
                  ww_err *err);

/* NULL if it is absent. */
const char *ww_query_text(const json_t *query, const char *name);
int ww_query_require(const json_t *query, const char *name, const char **text, ww_err *err);

/* Each leaves its result alone if the parameter is absent. The axes become canonical JSON, for the
 * caller to free. */
int ww_query_int(const json_t *query, const char *name, int min, int max, int *value, ww_err *err);
int ww_query_axes(const json_t *query, char **axes, ww_err *err);

/* `limit`, which is `usual` if it is absent, and `offset`. */
int ww_query_page(const json_t *query, int usual, int most, ww_page *page, ww_err *err);

#endif
