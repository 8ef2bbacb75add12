#include "server/http/server.h"

#include <arpa/inet.h>
#include <microhttpd.h>
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "server/http/reply.h"
#include "server/http/routes.h"

enum {
    MAX_CONNECTIONS = 256, /* a browser keeps six open */
    IDLE_SECONDS = 60,
};

static bool is_address(const char *host)
{
    struct in6_addr parsed;

    return inet_pton(AF_INET, host, &parsed) == 1 || inet_pton(AF_INET6, host, &parsed) == 1;
}

/* Any web page can point its own name at this server and then read from it (DNS rebinding). It
 * cannot do that with an address, with localhost, or with a name that the operator vouches for. */
static int check_host(const ww_server *server, struct MHD_Connection *connection, ww_err *err)
{
    const char *header = MHD_lookup_connection_value(connection, MHD_HEADER_KIND, "Host");

    if (!header)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "the request has no Host header");
    char *host = *header == '[' ? ww_strndup(header + 1, strcspn(header + 1, "]"))
                                : ww_strndup(header, strcspn(header, ":"));
    bool known = is_address(host) || !strcasecmp(host, "localhost");
    for (size_t i = 0; i < server->hosts.count; i++)
        known |= !strcasecmp(host, server->hosts.at[i]);
    int rc = known ? 0
                   : WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                               "this server does not answer to the name '%.255s'; add it with "
                               "'warpwatch serve --allow-host NAME'",
                               host);
    free(host);
    return rc;
}

static int check_method(const char *method, ww_err *err)
{
    if (!strcmp(method, "GET") || !strcmp(method, "HEAD"))
        return 0;
    return WW_REFUSE(err, MHD_HTTP_METHOD_NOT_ALLOWED,
                     "this server is read-only: it takes GET and HEAD, not %.20s", method);
}

static enum MHD_Result answer(const ww_server *server, struct MHD_Connection *connection,
                              const char *path)
{
    const ww_embedded *file = ww_dashboard_file(path);
    ww_err err;

    if (file)
        return ww_reply_file(connection, file);
    json_t *body = json_object();
    int rc = ww_routes_answer(server->db_path, connection, path, body, &err);
    if (rc < 0)
        server->report("%s: %s", path, err.message);
    enum MHD_Result queued =
        rc ? ww_reply_error(connection, rc < 0 ? MHD_HTTP_INTERNAL_SERVER_ERROR : rc, &err)
           : ww_reply_json(connection, MHD_HTTP_OK, body);
    json_decref(body);
    return queued;
}

/* Called for the headers, for each piece of the body, and once more. A reply on the first call
 * closes the connection, so only refusals are sent then. */
static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_size, void **headers_seen)
{
    ww_err err;

    (void)version, (void)piece;
    if (!*headers_seen) {
        int status = check_host(server, connection, &err);

        if (!status)
            status = check_method(method, &err);
        *headers_seen = server;
        return status ? ww_reply_error(connection, status, &err) : MHD_YES;
    }
    /* No route reads a body, and once one is under way it is too late for a reply. */
    return *piece_size ? MHD_NO : answer(server, connection, path);
}

int ww_server_start(ww_server *server, ww_listener *listener, ww_err *err)
{
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_AUTO |
            MHD_USE_ITC,
        0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener->fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)MAX_CONNECTIONS, MHD_OPTION_CONNECTION_TIMEOUT,
        (unsigned)IDLE_SECONDS, MHD_OPTION_END);
    if (!server->daemon)
        return WW_FAIL(err, "cannot start the HTTP server on %s", listener->url);
    listener->fd = -1;
    return 0;
}

void ww_server_stop(ww_server *server)
{
    MHD_stop_daemon(server->daemon);
    server->daemon = NULL;
}
