/* The query string of a request. Names go there and never in the path, which arrives with %2F
 * already turned into a slash.
 *
 * Functions that serve a request return 0, -1 for a failure of the server, or the 4xx status with
 * which they refuse it. */
#ifndef WW_SERVER_HTTP_REQUEST_H
#define WW_SERVER_HTTP_REQUEST_H

#include <jansson.h>
#include <microhttpd.h>

#include <warpwatch/error.h>

#define WW_REFUSE(err, status, ...) (ww_err_set(err, WW_ERR_FAILED, __VA_ARGS__), status)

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

#endif
