#include "server/service/http/server.h"

#include <malloc.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "server/protocol/limits.h"

enum {
    MALLOC_ARENAS = 2,
};

struct ww_server {
    const ww_http_settings *settings;
    struct MHD_Daemon *daemon;
    ww_http_handler handler;
    ww_quota anonymous_quota;
    atomic_int connections;

    pthread_mutex_t mutex; /* guards the rest */
    pthread_cond_t idle;
    int in_flight;
    bool stopping;
};

static ww_exchange *open_exchange(ww_server *server, struct MHD_Connection *connection,
                                  const char *method, const char *path)
{
    ww_exchange *exchange = ww_alloc(1, sizeof *exchange);

    *exchange = (ww_exchange){server->settings,
                              &server->handler,
                              &server->anonymous_quota,
                              connection,
                              strcmp(method, "HEAD") ? method : "GET",
                              path};
    pthread_mutex_lock(&server->mutex);
    server->in_flight++;
    if (server->stopping)
        exchange->failure =
            WW_REFUSE(&exchange->err, MHD_HTTP_SERVICE_UNAVAILABLE, "the server is stopping");
    else if (server->connections > WW_MAX_CONNECTIONS)
        exchange->failure = WW_REFUSE(&exchange->err, MHD_HTTP_SERVICE_UNAVAILABLE,
                                      "the server is busy: it is at its limit of %d connections",
                                      WW_MAX_CONNECTIONS);
    pthread_mutex_unlock(&server->mutex);
    return exchange;
}

/* Called once the reply has been sent, and also where the client went away before that. */
static void close_exchange(void *context, struct MHD_Connection *connection, void **exchange,
                           enum MHD_RequestTerminationCode why)
{
    ww_server *server = context;

    (void)connection;
    if (!*exchange)
        return;
    if (why == MHD_REQUEST_TERMINATED_COMPLETED_OK)
        ww_exchange_linger(*exchange);
    ww_exchange_free(*exchange);
    free(*exchange);
    *exchange = NULL;
    pthread_mutex_lock(&server->mutex);
    if (!--server->in_flight)
        pthread_cond_signal(&server->idle);
    pthread_mutex_unlock(&server->mutex);
}

static enum MHD_Result handle(void *server, struct MHD_Connection *connection, const char *path,
                              const char *method, const char *version, const char *piece,
                              size_t *piece_size, void **exchange)
{
    size_t size = *piece_size;

    (void)version;
    if (!*exchange) {
        *exchange = open_exchange(server, connection, method, path);
        return ww_exchange_begin(*exchange);
    }
    *piece_size = 0;
    return size ? ww_exchange_receive(*exchange, piece, size) : ww_exchange_answer(*exchange);
}

static void count_connection(void *context, struct MHD_Connection *connection, void **state,
                             enum MHD_ConnectionNotificationCode event)
{
    ww_server *server = context;

    (void)connection, (void)state;
    server->connections += event == MHD_CONNECTION_NOTIFY_STARTED ? 1 : -1;
}

ww_server *ww_server_start(const ww_http_settings *settings, ww_http_handler handler,
                           const ww_listener *listener, ww_err *err)
{
    ww_server *server = ww_alloc(1, sizeof *server);

    *server = (ww_server){settings, .handler = handler,
                          .anonymous_quota = {settings->limits.megabytes_under_way},
                          .mutex = PTHREAD_MUTEX_INITIALIZER, .idle = PTHREAD_COND_INITIALIZER};
    /* With an arena for each thread, every one of them would keep what a large request had used. */
    mallopt(M_ARENA_MAX, MALLOC_ARENAS);
    server->daemon = MHD_start_daemon(
        MHD_USE_THREAD_PER_CONNECTION | MHD_USE_INTERNAL_POLLING_THREAD | MHD_USE_AUTO |
            MHD_USE_ITC,
        0, NULL, NULL, handle, server, MHD_OPTION_LISTEN_SOCKET, (MHD_socket)listener->fd,
        MHD_OPTION_CONNECTION_LIMIT, (unsigned)(WW_MAX_CONNECTIONS + WW_SPARE_CONNECTIONS),
        MHD_OPTION_CONNECTION_TIMEOUT, (unsigned)settings->limits.idle_seconds,
        MHD_OPTION_NOTIFY_COMPLETED, close_exchange, server, MHD_OPTION_NOTIFY_CONNECTION,
        count_connection, server, MHD_OPTION_END);
    if (server->daemon)
        return server;
    free(server);
    ww_err_set(err, WW_ERR_FAILED, "cannot start the HTTP server on %s", listener->url);
    return NULL;
}

/* MHD_stop_daemon would wait for the handlers, but drop their replies and cut uploads short. */
void ww_server_stop(ww_server *server)
{
    int seconds = server->settings->limits.drain_seconds;
    struct timespec deadline = ww_deadline(seconds);

    pthread_mutex_lock(&server->mutex);
    server->stopping = true;
    /* The socket is the listener's again. Shutting it down refuses new connections at once. */
    shutdown(MHD_quiesce_daemon(server->daemon), SHUT_RDWR);
    while (server->in_flight && !pthread_cond_timedwait(&server->idle, &server->mutex, &deadline))
        continue;
    if (server->in_flight)
        server->settings->report("giving up on %d of the requests in flight after %d s",
                                 server->in_flight, seconds);
    pthread_mutex_unlock(&server->mutex);
    MHD_stop_daemon(server->daemon);
    free(server);
}
