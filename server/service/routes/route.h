/* What a route is. Each group of routes is one file with one table, which router.c lists and
 * docs/openapi.json describes. */
#ifndef WW_SERVER_SERVICE_ROUTES_ROUTE_H
#define WW_SERVER_SERVICE_ROUTES_ROUTE_H

#include <semaphore.h>

#include "core/base/spool.h"
#include "core/db/db.h"
#include "server/service/http/request.h"
#include "server/service/http/settings.h"

/* What a handler finds in `db`. */
typedef enum {
    WW_NO_DATABASE,
    WW_CONNECTION,        /* outside any transaction */
    WW_ANALYSED_SNAPSHOT, /* within a read, with the changes and the main trend up to date */
} ww_database_use;

/* Each kind of work has its own semaphores, so that no kind can starve another. */
typedef enum {
    WW_WORK_BROWSING,
    WW_WORK_WRITING,
    WW_WORK_REPORTING,
    WW_WORK_QUERYING,
    WW_WORK_COUNT,
} ww_work;

typedef struct {
    ww_http_settings http;
    const char *db_path;
    const char *program;           /* as in ww_query */
    sem_t slots[WW_WORK_COUNT][2]; /* by whether the client may write */
} ww_service;

typedef struct {
    const ww_service *service;
    const ww_client *client;
    json_t *query; /* an object of strings, all among the route's parameters */
    json_t *body;  /* of a POST; a handler may release it early, and set it to NULL */
    ww_db *db;

    json_t *answer;  /* an object, for the handler to add to */
    ww_spool *reply; /* for JSON text instead, where that is too large to be held as values */
    bool created;    /* makes the status 201 */
    bool exact;      /* keeps every digit of the answer's numbers, for a command to print them */
} ww_request;

/* A table ends with a zeroed row. */
typedef struct {
    const char *method, *path;
    ww_right needs;
    ww_database_use database;
    int (*handle)(ww_request *request, ww_err *err); /* returns as request.h describes */
    const char *const *parameters;                   /* of the query string; NULL for none */
    ww_work work;
    bool takes_runs; /* so its body may be large */
} ww_route;

#define WW_PARAMETERS(...) ((const char *const[]){__VA_ARGS__, NULL})

#endif
