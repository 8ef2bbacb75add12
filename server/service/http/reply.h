/* Replies, each with the headers that keep a browser from running or embedding anything foreign. */
#ifndef WW_SERVER_SERVICE_HTTP_REPLY_H
#define WW_SERVER_SERVICE_HTTP_REPLY_H

#include <microhttpd.h>

#include <warpwatch/error.h>

#include "core/base/embed.h"
#include "core/base/spool.h"

/* Answers 304 if the browser already has this version of the file. */
enum MHD_Result ww_reply_file(struct MHD_Connection *connection, const ww_embedded *file);

/* The spool must stay valid until the reply has been sent. */
enum MHD_Result ww_reply_json(struct MHD_Connection *connection, int status, ww_spool *json);

/* Sends {"error": "..."}. A 405 lists the `methods` that are allowed. */
enum MHD_Result ww_reply_error(struct MHD_Connection *connection, int status, const ww_err *err,
                               const char *methods);

#endif
