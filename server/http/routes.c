#include "server/http/routes.h"

#include <string.h>

#include "core/alloc.h"
#include "server/analysis/analyse.h"

extern const ww_route ww_status_routes[], ww_change_routes[];
extern const ww_route ww_browse_routes[];

static const ww_route *const tables[] = {
    ww_status_routes,
    ww_change_routes,
    /* Behind the dashboard's pages: */
    ww_browse_routes,
};

const ww_route *ww_route_at(size_t index)
{
    for (size_t i = 0; i < WW_COUNT(tables); i++)
        for (const ww_route *route = tables[i]; route->path; route++)
            if (!index--)
                return route;
    return NULL;
}

static const ww_route *find(const char *path, ww_err *err)
{
    const ww_route *route;
    ww_strings known = {0};

    for (size_t i = 0; (route = ww_route_at(i)) && strcmp(route->path, path); i++)
        ww_strings_add(&known, route->path);
    if (!route)
        ww_err_unknown(err, "route", path, &known);
    ww_strings_free(&known);
    return route;
}

static int call_with_database(const ww_route *route, ww_request *request, ww_err *err)
{
    if (route->database == WW_CONNECTION)
        return route->handle(request, err);
    if (route->database == WW_SNAPSHOT ? ww_db_begin_read(request->db, err)
                                       : ww_begin_analysed_read(request->db, err))
        return -1;
    return ww_db_end(request->db, route->handle(request, err), err);
}

static int call(const ww_route *route, const char *db_path, ww_request *request, ww_err *err)
{
    if (route->database == WW_NO_DATABASE)
        return route->handle(request, err);
    request->db = ww_db_open(db_path, WW_DB_EXISTING, err);
    int rc = request->db ? call_with_database(route, request, err) : -1;
    ww_db_close(request->db);
    return rc;
}

int ww_routes_answer(const char *db_path, struct MHD_Connection *connection, const char *path,
                     json_t *answer, ww_err *err)
{
    const ww_route *route = find(path, err);

    if (!route)
        return MHD_HTTP_NOT_FOUND;
    json_t *query = json_object();
    int rc = ww_query_read(connection, route->parameters, query, err);
    if (!rc)
        rc = call(route, db_path, &(ww_request){query, .answer = answer}, err);
    json_decref(query);
    return rc;
}
