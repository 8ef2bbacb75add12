/* One request, from its headers to its reply. */
#ifndef WW_SERVER_SERVICE_HTTP_EXCHANGE_H
#define WW_SERVER_SERVICE_HTTP_EXCHANGE_H

#include "core/base/embed.h"
#include "server/service/http/turns.h"

typedef struct {
    const ww_service *service;
    ww_turns *turns;
    ww_ration *ration; /* of the clients without the token */
    struct MHD_Connection *connection;
    const char *method, *path;

    const ww_embedded *file; /* what was asked for: this, or a route */
    const ww_route *route;
    ww_access access;
    json_t *query;
    time_t began;
    size_t received, limit; /* bytes of the body */
    ww_spool body, reply;

    int failure; /* as request.h says; once it is set, the body is passed over */
    ww_err err;
} ww_exchange;

/* libmicrohttpd calls for the headers, for each piece of the body, and once more. The caller fills
 * in the first members, and a failure if it has one. */
enum MHD_Result ww_exchange_begin(ww_exchange *exchange);
enum MHD_Result ww_exchange_receive(ww_exchange *exchange, const char *piece, size_t size);
enum MHD_Result ww_exchange_answer(ww_exchange *exchange);

/* After the reply, for a client that reads it only once it has sent all of a refused body, as
 * urllib does. It blocks the connection's own thread for a bounded time. */
void ww_exchange_linger(const ww_exchange *exchange);

/* At any point. */
void ww_exchange_free(ww_exchange *exchange);

#endif
