/* The checks that admit or refuse a request by its headers. Each returns a status, as request.h
 * describes. */
#ifndef WW_SERVER_SERVICE_HTTP_GUARD_H
#define WW_SERVER_SERVICE_HTTP_GUARD_H

#include "server/service/http/request.h"
#include "server/service/http/settings.h"

/* Prevents DNS rebinding. */
int ww_guard_host(const ww_http_settings *settings, struct MHD_Connection *connection, ww_err *err);

/* Prevents cross-site request forgery. */
int ww_guard_site(const ww_http_settings *settings, struct MHD_Connection *connection,
                  const char *method, ww_err *err);

/* Sets `client` to who it is and what it may do, and refuses it if it lacks the right `needed`. */
int ww_guard_right(const ww_http_settings *settings, struct MHD_Connection *connection,
                   ww_right needed, ww_client *client, ww_err *err);

/* Requires a body to be declared as uncompressed JSON, which a page of another site cannot send
 * without a CORS preflight. */
int ww_guard_media_type(struct MHD_Connection *connection, const ww_client *client, ww_err *err);

#endif
