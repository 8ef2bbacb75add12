/* The JSON body of a request. */
#ifndef WW_SERVER_SERVICE_ROUTES_BODY_H
#define WW_SERVER_SERVICE_ROUTES_BODY_H

#include "core/base/json_fields.h"
#include "server/service/routes/route.h"

/* Empties the spool into `body`, unless it is nested too deeply or its values would take more than
 * `memory` bytes. This and the next return as request.h describes. */
int ww_body_parse(ww_spool *spool, size_t memory, json_t **body, ww_err *err);

/* As ww_fields_read, but a key that the table lacks is refused. */
int ww_body_read(const json_t *body, const ww_json_field *fields, void *record, ww_err *err);

#endif
