/* The JSON body of a request. */
#ifndef WW_SERVER_SERVICE_HTTP_BODY_H
#define WW_SERVER_SERVICE_HTTP_BODY_H

#include "core/base/json_fields.h"
#include "server/service/http/route.h"

/* The most bytes that a client may send to a route. */
size_t ww_body_limit(const ww_route *route, ww_access access);

/* Empties the spool into `body`, within the limits on nesting and on memory that go with `limit`.
 * This and the next return as request.h says. */
int ww_body_parse(ww_spool *spool, size_t limit, json_t **body, ww_err *err);

/* As ww_fields_read, but a key that the table lacks is refused. */
int ww_body_read(const json_t *body, const ww_json_field *fields, void *record, ww_err *err);

#endif
