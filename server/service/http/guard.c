#include "server/service/http/guard.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

/* Of HOST, HOST:PORT or [IPV6]:PORT, for the caller to free. */
static char *host_of(const char *authority)
{
    return *authority == '[' ? ww_strndup(authority + 1, strcspn(authority + 1, "]"))
                             : ww_strndup(authority, strcspn(authority, ":"));
}

static bool is_address(const char *host)
{
    struct in6_addr parsed;

    return inet_pton(AF_INET, host, &parsed) == 1 || inet_pton(AF_INET6, host, &parsed) == 1;
}

static bool is_public_name(const ww_http_settings *settings, const char *host)
{
    for (size_t i = 0; i < settings->hosts.count; i++)
        if (!strcasecmp(host, settings->hosts.at[i]))
            return true;
    return false;
}

/* Any web page can point its own name at this server and then read from it. It cannot do that with
 * an address, with localhost, or with a name that the operator vouches for. */
int ww_guard_host(const ww_http_settings *settings, struct MHD_Connection *connection, ww_err *err)
{
    const char *header = ww_header(connection, "Host");

    if (!header)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "the request has no Host header");
    char *host = host_of(header);
    bool known = is_address(host) || !strcasecmp(host, "localhost") ||
                 !strcasecmp(host, settings->own_host) || is_public_name(settings, host);
    int rc = known ? 0
                   : WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                               "this server does not answer to the name '%.255s'; add it with "
                               "'warpwatch serve --allow-host NAME'",
                               host);
    free(host);
    return rc;
}

/* A proxy may have put its own idea of the server into Host, so a public name will do too. */
static bool is_own_origin(const ww_http_settings *settings, const char *origin,
                          const char *host_header)
{
    const char *authority = strstr(origin, "://");

    if (!authority)
        return false;
    authority += strlen("://");
    char *host = host_of(authority);
    bool own = !strcasecmp(authority, host_header) || is_public_name(settings, host);
    free(host);
    return own;
}

/* Browsers say in Sec-Fetch-Site where a request comes from, but only to HTTPS and to loopback.
 * Elsewhere there is just Origin. Programs send neither. */
int ww_guard_site(const ww_http_settings *settings, struct MHD_Connection *connection,
                  const char *method, ww_err *err)
{
    const char *site = ww_header(connection, "Sec-Fetch-Site");
    const char *origin = ww_header(connection, "Origin");
    bool follows_link =
        !strcmp(method, "GET") && ww_same_text(ww_header(connection, "Sec-Fetch-Dest"), "document");

    if (ww_same_text(site, "same-origin") || follows_link)
        return 0;
    if (origin && !is_own_origin(settings, origin, ww_header(connection, "Host")))
        return WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                         "this server takes no requests from pages of '%.255s'", origin);
    if (site && strcmp(site, "none") != 0)
        return WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                         "this server takes no requests from pages of other sites");
    return 0;
}

/* NULL for none. Another scheme is none either: it may have been meant for a proxy. */
static const char *bearer_token(struct MHD_Connection *connection)
{
    static const char scheme[] = "Bearer ";
    const char *header = ww_header(connection, "Authorization");

    if (!header || strncasecmp(header, scheme, strlen(scheme)) != 0)
        return NULL;
    header += strlen(scheme);
    return header + strspn(header, " ");
}

int ww_guard_right(const ww_http_settings *settings, struct MHD_Connection *connection,
                   ww_right needed, ww_client *client, ww_err *err)
{
    const char *given = bearer_token(connection);

    /* Only a client that a fault in the file may have locked out is worth a line in the log. */
    if (ww_tokens_identify(&settings->tokens, given, client, err) && !client->rights)
        settings->report("%s", err->message);
    bool is_known = client->rights;
    if (!settings->is_private)
        client->rights |= WW_RIGHT_READ;
    if ((client->rights & needed) == needed)
        return 0;
    if (needed != WW_RIGHT_READ && !ww_tokens_allow_writing(&settings->tokens))
        return WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                         "this server is read-only: it was started without $WARPWATCH_TOKEN");
    if (ww_may_write(client))
        return WW_REFUSE(err, MHD_HTTP_FORBIDDEN, "the token of '%s' lacks the right to %s",
                         client->name, needed == WW_RIGHT_PUSH ? "push" : "triage");
    if (is_known)
        return WW_REFUSE(err, MHD_HTTP_FORBIDDEN, "this token may read, but not write");
    if (given)
        return WW_REFUSE(err, MHD_HTTP_UNAUTHORIZED, "the token is not this server's");
    return WW_REFUSE(
        err, MHD_HTTP_UNAUTHORIZED,
        "%s needs a token: set $WARPWATCH_TOKEN, or send 'Authorization: Bearer TOKEN'",
        needed == WW_RIGHT_READ ? "this server is private, so reading" : "writing");
}

static bool is_media_type(const char *header, const char *type)
{
    return header && strcspn(header, "; ") == strlen(type) &&
           !strncasecmp(header, type, strlen(type));
}

/* Unless told otherwise, curl and urllib call any body a form. So does a page of another site, but
 * that cannot add the token. */
int ww_guard_media_type(struct MHD_Connection *connection, const ww_client *client, ww_err *err)
{
    static const char json[] = "application/json";
    const char *type = ww_header(connection, "Content-Type");
    const char *encoding = ww_header(connection, "Content-Encoding");
    bool undeclared = !type || is_media_type(type, "application/x-www-form-urlencoded");

    if (!is_media_type(type, json) && !(undeclared && ww_may_write(client)))
        return WW_REFUSE(err, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                         "the body must be JSON, sent with 'Content-Type: %s'", json);
    if (encoding && strcasecmp(encoding, "identity") != 0)
        return WW_REFUSE(err, MHD_HTTP_UNSUPPORTED_MEDIA_TYPE,
                         "the body must not be compressed, but its encoding is '%.40s'", encoding);
    return 0;
}
