/* What decides, from its headers alone, whether a request is let in. Each check returns as
 * request.h says. */
#ifndef WW_SERVER_SERVICE_HTTP_GUARD_H
#define WW_SERVER_SERVICE_HTTP_GUARD_H

#include "server/service/http/route.h"

/* Against DNS rebinding. */
int ww_guard_host(const ww_service *service, struct MHD_Connection *connection, ww_err *err);

/* Against requests that another site's page makes a browser send. */
int ww_guard_site(const ww_service *service, struct MHD_Connection *connection, const char *method,
                  ww_err *err);

/* Sets `granted` to what the client may do, and refuses it if that is less than `needed`. */
int ww_guard_access(const ww_service *service, struct MHD_Connection *connection, ww_access needed,
                    ww_access *granted, ww_err *err);

/* A body must be plain JSON, and say so: no page can send that across sites unasked. */
int ww_guard_media_type(struct MHD_Connection *connection, ww_access access, ww_err *err);

#endif
