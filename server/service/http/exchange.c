#include "server/service/http/exchange.h"

#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>

#include "core/base/deadline.h"
#include "server/protocol/limits.h"
#include "server/service/http/guard.h"
#include "server/service/http/reply.h"

/* A client that is still sending when it is refused may see a broken pipe instead of the reason. So
 * this much of a refused body is read and discarded before the reply, and a larger one after it. */
#define MOST_DISCARDED ((size_t)16 << 20)

/* libmicrohttpd has already refused a length that is not a number. */
static size_t declared_size(struct MHD_Connection *connection)
{
    const char *length = ww_header(connection, "Content-Length");

    return length ? strtoull(length, NULL, 10) : 0;
}

static int refuse_size(const ww_exchange *exchange, ww_err *err)
{
    if (!exchange->endpoint.body_limit)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "a GET takes no body");
    return WW_REFUSE(err, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the body is larger than the limit of %zu MiB",
                     exchange->endpoint.body_limit >> 20);
}

static int admit_to_endpoint(ww_exchange *exchange, ww_err *err)
{
    struct MHD_Connection *connection = exchange->connection;
    const ww_endpoint *endpoint = &exchange->endpoint;
    int rc = exchange->handler->find(exchange, err);

    if (!rc)
        rc = ww_guard_site(exchange->settings, connection, exchange->method, err);
    if (!rc)
        rc =
            ww_guard_right(exchange->settings, connection, endpoint->needs, &exchange->client, err);
    if (rc)
        return rc;
    if (!ww_may_write(&exchange->client))
        exchange->body.quota = exchange->reply.quota = exchange->anonymous_quota;
    exchange->query = json_object();
    return ww_query_read(connection, endpoint->parameters, exchange->query, err);
}

static int admit(ww_exchange *exchange, ww_err *err)
{
    const char *path = exchange->path;
    int rc = ww_guard_host(exchange->settings, exchange->connection, err);

    exchange->allowed_methods = "GET, HEAD";
    if (*path == '/')
        exchange->file =
            ww_embedded_find(exchange->handler->files, path[1] ? path + 1 : "index.html");
    if (!rc && !exchange->file)
        rc = admit_to_endpoint(exchange, err);
    else if (!rc && strcmp(exchange->method, "GET") != 0)
        rc = WW_REFUSE(err, MHD_HTTP_METHOD_NOT_ALLOWED, "'%s' takes GET, not %.20s", path,
                       exchange->method);
    if (!rc && declared_size(exchange->connection) > exchange->endpoint.body_limit)
        rc = refuse_size(exchange, err);
    return rc || !exchange->endpoint.body_limit
               ? rc
               : ww_guard_media_type(exchange->connection, &exchange->client, err);
}

static enum MHD_Result send_failure(const ww_exchange *exchange)
{
    int status = exchange->failure < 0 ? MHD_HTTP_INTERNAL_SERVER_ERROR : exchange->failure;

    if (exchange->failure < 0)
        exchange->settings->report("%s %s: %s", exchange->method, exchange->path,
                                   exchange->err.message);
    return ww_reply_error(exchange->connection, status, &exchange->err, exchange->allowed_methods);
}

/* A reply to the headers closes the connection, so only a refusal is sent this early. */
enum MHD_Result ww_exchange_begin(ww_exchange *exchange)
{
    exchange->began = ww_monotonic_seconds();
    if (!exchange->failure)
        exchange->failure = admit(exchange, &exchange->err);
    if (exchange->failure && (ww_header(exchange->connection, "Expect") ||
                              declared_size(exchange->connection) > MOST_DISCARDED))
        return send_failure(exchange);
    return MHD_YES;
}

void ww_exchange_linger(const ww_exchange *exchange)
{
    if (!exchange->failure || exchange->received ||
        declared_size(exchange->connection) <= MOST_DISCARDED)
        return;
    struct pollfd client = {
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd,
        POLLIN};
    double deadline = ww_monotonic_seconds() + WW_LINGER_SECONDS;
    char ignored[1 << 14];

    shutdown(client.fd, SHUT_WR);
    while (ww_monotonic_seconds() < deadline && poll(&client, 1, 1000) > 0 &&
           recv(client.fd, ignored, sizeof ignored, 0) > 0)
        continue;
}

static int keep_piece(ww_exchange *exchange, const char *piece, size_t size, ww_err *err)
{
    if (exchange->received > exchange->endpoint.body_limit)
        return refuse_size(exchange, err);
    return ww_spool_add(&exchange->body, piece, size, err) ? ww_spool_failure(err) : 0;
}

/* In the middle of a body no reply can be sent; the connection can only be closed. */
enum MHD_Result ww_exchange_receive(ww_exchange *exchange, const char *piece, size_t size)
{
    exchange->received += size;
    if (!exchange->failure)
        exchange->failure = keep_piece(exchange, piece, size, &exchange->err);
    if (exchange->failure)
        ww_spool_free(&exchange->body);
    bool is_too_slow =
        !ww_may_write(&exchange->client) &&
        ww_monotonic_seconds() - exchange->began >= exchange->settings->limits.upload_seconds;
    return is_too_slow || exchange->received > exchange->endpoint.body_limit + MOST_DISCARDED
               ? MHD_NO
               : MHD_YES;
}

enum MHD_Result ww_exchange_answer(ww_exchange *exchange)
{
    const ww_http_handler *handler = exchange->handler;

    if (!exchange->failure && !exchange->file)
        exchange->failure = handler->answer(handler->context, exchange, &exchange->err);
    if (exchange->failure)
        return send_failure(exchange);
    if (exchange->file)
        return ww_reply_file(exchange->connection, exchange->file);
    return ww_reply_json(exchange->connection, exchange->created ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                         &exchange->reply);
}

void ww_exchange_free(ww_exchange *exchange)
{
    json_decref(exchange->query);
    ww_spool_free(&exchange->body);
    ww_spool_free(&exchange->reply);
}
