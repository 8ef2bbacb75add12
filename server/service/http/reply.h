/* Replies, each with the headers that keep a browser from running or embedding anything foreign. */
#ifndef WW_SERVER_SERVICE_HTTP_REPLY_H
#define WW_SERVER_SERVICE_HTTP_REPLY_H

#include <jansson.h>
#include <microhttpd.h>

#include <warpwatch/error.h>

#include "core/base/embed.h"
#include "core/base/spool.h"

/* The embedded file that a path names, or NULL. "/" is the page. */
const ww_embedded *ww_dashboard_file(const char *path);

/* 304 where the browser has this build's copy. */
enum MHD_Result ww_reply_file(struct MHD_Connection *connection, const ww_embedded *file);

/* Appends `value`, with all the digits of its numbers only if it must be `exact`. */
int ww_spool_json(ww_spool *spool, const json_t *value, bool exact, ww_err *err);

/* The spool is settled, and stays until the reply has been sent. */
enum MHD_Result ww_reply_json(struct MHD_Connection *connection, int status, ww_spool *json);

/* {"error": "..."}. A 405 names the `methods` that would do. */
enum MHD_Result ww_reply_error(struct MHD_Connection *connection, int status, const ww_err *err,
                               const char *methods);

#endif
