/* Replies, each with the headers that keep a browser from running or embedding anything foreign. */
#ifndef WW_SERVER_HTTP_REPLY_H
#define WW_SERVER_HTTP_REPLY_H

#include <jansson.h>
#include <microhttpd.h>

#include <warpwatch/error.h>

#include "core/embed.h"

/* The embedded file that a path names, or NULL. "/" is the page. */
const ww_embedded *ww_dashboard_file(const char *path);

/* 304 where the browser has this build's copy. */
enum MHD_Result ww_reply_file(struct MHD_Connection *connection, const ww_embedded *file);
enum MHD_Result ww_reply_json(struct MHD_Connection *connection, int status, const json_t *body);

/* {"error": "..."} */
enum MHD_Result ww_reply_error(struct MHD_Connection *connection, int status, const ww_err *err);

#endif
