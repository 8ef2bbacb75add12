#include "server/service/http/exchange.h"

#include <malloc.h>
#include <poll.h>
#include <stdlib.h>
#include <string.h>
#include <sys/socket.h>
#include <time.h>

#include "server/protocol/limits.h"
#include "server/service/http/body.h"
#include "server/service/http/guard.h"
#include "server/service/http/reply.h"
#include "server/service/http/routes.h"

/* A client that is still sending when it is refused may see a broken pipe instead of the reason. So
 * this much of a refused body is heard out before the reply, and a larger one after it. */
#define MOST_PASSED_OVER ((size_t)WW_STRANGER_RUNS_MEGABYTES << 20)

static time_t seconds_now(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return now.tv_sec;
}

/* libmicrohttpd has refused what is no number. */
static size_t declared_size(struct MHD_Connection *connection)
{
    const char *length = ww_header(connection, "Content-Length");

    return length ? strtoull(length, NULL, 10) : 0;
}

static int refuse_size(const ww_exchange *exchange, ww_err *err)
{
    if (!exchange->limit)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "a GET takes no body");
    return WW_REFUSE(err, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the body is larger than the limit of %zu MiB%s", exchange->limit >> 20,
                     exchange->route->takes_runs && exchange->access < WW_ACCESS_WRITE
                         ? " for a request without the token"
                         : "");
}

static int admit_to_route(ww_exchange *exchange, const char *method, ww_err *err)
{
    struct MHD_Connection *connection = exchange->connection;
    int rc = ww_route_find(method, exchange->path, &exchange->route, err);

    if (!rc)
        rc = ww_guard_site(exchange->service, connection, method, err);
    if (!rc)
        rc = ww_guard_access(exchange->service, connection, exchange->route->access,
                             &exchange->access, err);
    if (rc)
        return rc;
    exchange->limit = ww_body_limit(exchange->route, exchange->access);
    if (exchange->access < WW_ACCESS_WRITE)
        exchange->body.ration = exchange->reply.ration = exchange->ration;
    exchange->query = json_object();
    return ww_query_read(connection, exchange->route->parameters, exchange->query, err);
}

static int admit(ww_exchange *exchange, ww_err *err)
{
    const char *method = strcmp(exchange->method, "HEAD") ? exchange->method : "GET";
    int rc = ww_guard_host(exchange->service, exchange->connection, err);

    exchange->file = ww_dashboard_file(exchange->path);
    if (!rc && !exchange->file)
        rc = admit_to_route(exchange, method, err);
    else if (!rc && strcmp(method, "GET") != 0)
        rc = WW_REFUSE(err, MHD_HTTP_METHOD_NOT_ALLOWED, "'%s' takes GET, not %.20s",
                       exchange->path, method);
    if (!rc && declared_size(exchange->connection) > exchange->limit)
        rc = refuse_size(exchange, err);
    return rc || !exchange->limit
               ? rc
               : ww_guard_media_type(exchange->connection, exchange->access, err);
}

static enum MHD_Result send_failure(const ww_exchange *exchange)
{
    int status = exchange->failure < 0 ? MHD_HTTP_INTERNAL_SERVER_ERROR : exchange->failure;

    if (exchange->failure < 0)
        exchange->service->report("%s %s: %s", exchange->method, exchange->path,
                                  exchange->err.message);
    return ww_reply_error(exchange->connection, status, &exchange->err,
                          ww_route_methods(exchange->path));
}

/* A reply to the headers closes the connection, so only a refusal is sent this early. */
enum MHD_Result ww_exchange_begin(ww_exchange *exchange)
{
    exchange->began = seconds_now();
    if (!exchange->failure)
        exchange->failure = admit(exchange, &exchange->err);
    if (exchange->failure && (ww_header(exchange->connection, "Expect") ||
                              declared_size(exchange->connection) > MOST_PASSED_OVER))
        return send_failure(exchange);
    return MHD_YES;
}

void ww_exchange_linger(const ww_exchange *exchange)
{
    if (!exchange->failure || exchange->received ||
        declared_size(exchange->connection) <= MOST_PASSED_OVER)
        return;
    struct pollfd client = {
        MHD_get_connection_info(exchange->connection, MHD_CONNECTION_INFO_CONNECTION_FD)
            ->connect_fd,
        POLLIN};
    time_t deadline = seconds_now() + WW_LINGER_SECONDS;
    char ignored[1 << 14];

    shutdown(client.fd, SHUT_WR);
    while (seconds_now() < deadline && poll(&client, 1, 1000) > 0 &&
           recv(client.fd, ignored, sizeof ignored, 0) > 0)
        continue;
}

static int keep_piece(ww_exchange *exchange, const char *piece, size_t size, ww_err *err)
{
    if (exchange->received > exchange->limit)
        return refuse_size(exchange, err);
    return ww_spool_add(&exchange->body, piece, size, err) ? ww_spool_failure(err) : 0;
}

/* In the middle of a body no reply can be sent; all that is left is to hang up. */
enum MHD_Result ww_exchange_receive(ww_exchange *exchange, const char *piece, size_t size)
{
    exchange->received += size;
    if (!exchange->failure)
        exchange->failure = keep_piece(exchange, piece, size, &exchange->err);
    if (exchange->failure)
        ww_spool_free(&exchange->body);
    bool dawdles = exchange->access < WW_ACCESS_WRITE &&
                   seconds_now() - exchange->began >= exchange->service->limits.upload_seconds;
    return dawdles || exchange->received > exchange->limit + MOST_PASSED_OVER ? MHD_NO : MHD_YES;
}

/* Leaves nothing in memory but the spooled reply. */
static int work(ww_exchange *exchange, bool *created, ww_err *err)
{
    ww_request request = {exchange->service, exchange->access, exchange->query,
                          .answer = json_object(), .reply = &exchange->reply};
    int rc =
        exchange->limit ? ww_body_parse(&exchange->body, exchange->limit, &request.body, err) : 0;

    if (!rc)
        rc = ww_route_call(exchange->route, &request, err);
    if (!rc && ((!request.reply->size &&
                 ww_spool_json(request.reply, request.answer, request.exact, err)) ||
                ww_spool_settle(request.reply, err)))
        rc = ww_spool_failure(err);
    *created = request.created;
    json_decref(request.body);
    json_decref(request.answer);
    /* Otherwise the process would stay as large as its largest request made it. */
    if (exchange->route->work != WW_WORK_BROWSING)
        malloc_trim(0);
    return rc;
}

enum MHD_Result ww_exchange_answer(ww_exchange *exchange)
{
    bool created = false;
    sem_t *turn;

    if (exchange->failure)
        return send_failure(exchange);
    if (exchange->file)
        return ww_reply_file(exchange->connection, exchange->file);
    exchange->failure =
        ww_turn_begin(exchange->turns, exchange->route, exchange->access, &turn, &exchange->err);
    if (!exchange->failure) {
        exchange->failure = work(exchange, &created, &exchange->err);
        ww_turn_end(turn);
    }
    if (exchange->failure)
        return send_failure(exchange);
    return ww_reply_json(exchange->connection, created ? MHD_HTTP_CREATED : MHD_HTTP_OK,
                         &exchange->reply);
}

void ww_exchange_free(ww_exchange *exchange)
{
    json_decref(exchange->query);
    ww_spool_free(&exchange->body);
    ww_spool_free(&exchange->reply);
}
