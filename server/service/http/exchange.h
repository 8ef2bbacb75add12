/* One request, from its headers to its reply. */
#ifndef WW_SERVER_SERVICE_HTTP_EXCHANGE_H
#define WW_SERVER_SERVICE_HTTP_EXCHANGE_H

#include "core/base/embed.h"
#include "core/base/spool.h"
#include "server/service/http/request.h"
#include "server/service/http/settings.h"

typedef struct ww_exchange ww_exchange;

/* What the transport must know of a route in order to admit a request to it. */
typedef struct {
    const void *route; /* for the handler's own use */
    ww_right needs;
    const char *const *parameters;
    size_t body_limit; /* bytes; 0 if it takes no body */
} ww_endpoint;

/* What a server serves. Both functions return as request.h describes. */
typedef struct {
    const ww_embedded *files; /* "/" is index.html */
    /* Fills in `endpoint`, or `allowed_methods` for a 405. It is called before the body arrives. */
    int (*find)(ww_exchange *exchange, ww_err *err);
    /* Reads `query` and `body`, and writes JSON to `reply`. */
    int (*answer)(void *context, ww_exchange *exchange, ww_err *err);
    void *context;
} ww_http_handler;

struct ww_exchange {
    const ww_http_settings *settings;
    const ww_http_handler *handler;
    ww_quota *anonymous_quota; /* shared by the clients that may not write */
    struct MHD_Connection *connection;
    const char *method, *path; /* HEAD arrives here as GET */

    const ww_embedded *file; /* a request is for either a file or an endpoint */
    ww_endpoint endpoint;
    const char *allowed_methods;
    ww_client client;
    json_t *query;
    double began;
    size_t received; /* bytes of the body */
    ww_spool body, reply;
    bool created; /* makes the status 201 */

    int failure; /* as request.h describes; once it is set, the body is discarded */
    ww_err err;
};

/* libmicrohttpd calls for the headers, for each piece of the body, and once more. The caller fills
 * in the first members, and a failure if it has one. */
enum MHD_Result ww_exchange_begin(ww_exchange *exchange);
enum MHD_Result ww_exchange_receive(ww_exchange *exchange, const char *piece, size_t size);
enum MHD_Result ww_exchange_answer(ww_exchange *exchange);

/* Discards the rest of a refused body after the reply, since clients such as urllib send all of it
 * before they read. It blocks the connection's own thread for a bounded time. */
void ww_exchange_linger(const ww_exchange *exchange);

/* May be called at any stage. */
void ww_exchange_free(ww_exchange *exchange);

#endif
