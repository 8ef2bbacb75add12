/* One HTTP request to another machine, through libcurl. It never follows a redirect. */
#ifndef WW_SERVER_CLIENT_HTTP_H
#define WW_SERVER_CLIENT_HTTP_H

#include <stdatomic.h>
#include <stdbool.h>

#include "core/base/buf.h"

typedef struct {
    const char *url;
    const char *token;          /* or NULL */
    const ww_buf *json;         /* makes it a POST */
    int silent_seconds;         /* for which the other side may send and take nothing */
    const atomic_bool *give_up; /* for another thread to set; or NULL */
} ww_http_request;

typedef struct {
    int status; /* 0 if there was no answer */
    ww_buf body;
    char *location;
    int retry_after;   /* seconds, or 0 */
    bool is_transient; /* a retry may succeed */
} ww_http_reply;

/* Fails only if there is no answer; the message then quotes nothing of the URL but its host. The
 * caller frees `reply` either way. */
int ww_http_send(const ww_http_request *request, ww_http_reply *reply, ww_err *err);
void ww_http_reply_free(ww_http_reply *reply);

/* Fails, without quoting it, unless `url` is one of HTTP or HTTPS. */
int ww_url_check(const char *url, ww_err *err);

/* For messages: without the password and the query, which may be secret. The caller frees it. */
char *ww_url_public(const char *url);

/* Whether what is sent there could be read on the way. */
bool ww_url_is_exposed(const char *url);

/* Appends "?name=value" or "&name=value", escaped; nothing for a NULL value. */
void ww_url_add_parameter(ww_buf *url, const char *name, const char *value);

#endif
