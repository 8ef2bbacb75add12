/* The routes of read-only SQL. */
#include "server/query/query.h"

#include <stdlib.h>

#include "server/service/routes/body.h"
#include "server/service/routes/parameters.h"

static int answer(ww_request *request, const char *sql, int rows, ww_err *err)
{
    ww_query query = {request->service->db_path, sql, .rows = rows,
                      .program = request->service->program};
    int rc = ww_query_spool(&query, request->reply, err);

    if (rc < 0)
        return ww_spool_failure(err);
    return rc ? MHD_HTTP_BAD_REQUEST : 0;
}

static int get_query(ww_request *request, ww_err *err)
{
    int rows = WW_QUERY_ROWS;
    const char *sql;

    if (ww_query_require(request->query, "sql", &sql, err) ||
        ww_query_int(request->query, "limit", 1, WW_QUERY_ROWS, &rows, err))
        return MHD_HTTP_BAD_REQUEST;
    return answer(request, sql, rows, err);
}

typedef struct {
    char *sql;
    int limit;
} query_body;

static const ww_json_field query_fields[] = {
    {"sql", &ww_text_field, offsetof(query_body, sql), .required = true},
    {"limit", &ww_int_field, offsetof(query_body, limit)},
    {0},
};

static int post_query(ww_request *request, ww_err *err)
{
    query_body body = {.limit = WW_QUERY_ROWS};
    int rc = ww_body_read(request->body, query_fields, &body, err);

    if (!rc && (body.limit < 1 || body.limit > WW_QUERY_ROWS))
        rc = WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                       "limit: a server answers with 1 to %d rows, not %d", WW_QUERY_ROWS,
                       body.limit);
    if (!rc)
        rc = answer(request, body.sql, body.limit, err);
    free(body.sql);
    return rc;
}

const ww_route ww_query_routes[] = {
    {"GET", "/api/v1/query", WW_RIGHT_READ, WW_NO_DATABASE, get_query,
     WW_PARAMETERS("sql", "limit"), WW_WORK_QUERYING},
    {"POST", "/api/v1/query", WW_RIGHT_READ, WW_NO_DATABASE, post_query, .work = WW_WORK_QUERYING},
    {0},
};
