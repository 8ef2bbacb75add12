/* What a route is. Each group of routes is one file with one table, which routes.c lists and
 * docs/openapi.json describes. */
#ifndef WW_SERVER_HTTP_ROUTE_H
#define WW_SERVER_HTTP_ROUTE_H

#include "core/store/store.h"
#include "server/http/request.h"

/* What a client may do. Each includes those before it. */
typedef enum {
    WW_ACCESS_PUBLIC, /* shows no results */
    WW_ACCESS_READ,   /* needs a token under --private */
    WW_ACCESS_WRITE,  /* always needs the token */
} ww_access;

/* What a handler finds in `db`. */
typedef enum {
    WW_NO_DATABASE,
    WW_CONNECTION,        /* outside any transaction */
    WW_SNAPSHOT,          /* within a read transaction */
    WW_ANALYSED_SNAPSHOT, /* likewise, with the changes and the main trend up to date */
} ww_database_use;

typedef struct {
    const json_t *query; /* an object of strings, all among the route's parameters */
    ww_db *db;
    json_t *answer; /* an object, for the handler to add to */
} ww_request;

/* A table ends with a zeroed row. */
typedef struct {
    const char *method, *path;
    ww_access access;
    ww_database_use database;
    int (*handle)(ww_request *request, ww_err *err); /* returns as request.h says */
    const char *const *parameters;                   /* of the query string; NULL for none */
} ww_route;

#define WW_PARAMETERS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
