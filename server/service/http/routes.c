#include "server/service/http/routes.h"

#include <string.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/analyse.h"

extern const ww_route ww_status_routes[], ww_run_routes[], ww_change_routes[], ww_report_routes[],
    ww_query_routes[];
extern const ww_route ww_browse_routes[];

static const ww_route *const tables[] = {
    ww_status_routes,
    ww_run_routes,
    ww_change_routes,
    ww_report_routes,
    ww_query_routes,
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

static const ww_route *find(const char *method, const char *path)
{
    const ww_route *route;

    for (size_t i = 0; (route = ww_route_at(i)); i++)
        if (!strcmp(route->path, path) && !strcmp(route->method, method))
            break;
    return route;
}

const char *ww_route_methods(const char *path)
{
    if (!find("POST", path))
        return "GET, HEAD";
    return find("GET", path) ? "GET, HEAD, POST" : "POST";
}

int ww_route_find(const char *method, const char *path, const ww_route **found, ww_err *err)
{
    const ww_route *route;
    ww_strings known = {0};

    *found = find(method, path);
    if (*found)
        return 0;
    if (find("GET", path) || find("POST", path))
        return WW_REFUSE(err, MHD_HTTP_METHOD_NOT_ALLOWED, "'%s' takes %s, not %.20s", path,
                         ww_route_methods(path), method);
    for (size_t i = 0; (route = ww_route_at(i)); i++)
        ww_strings_add_once(&known, route->path);
    ww_err_unknown(err, "route", path, &known);
    ww_strings_free(&known);
    return MHD_HTTP_NOT_FOUND;
}

static int call_with_database(const ww_route *route, ww_request *request, ww_err *err)
{
    if (route->database == WW_CONNECTION)
        return route->handle(request, err);
    if (ww_begin_analysed_read(request->db, err))
        return -1;
    return ww_db_end(request->db, route->handle(request, err), err);
}

int ww_route_call(const ww_route *route, ww_request *request, ww_err *err)
{
    if (route->database == WW_NO_DATABASE)
        return route->handle(request, err);
    request->db = ww_db_open(request->service->db_path, WW_DB_EXISTING, err);
    int rc = request->db ? call_with_database(route, request, err) : -1;
    ww_db_close(request->db);
    return rc;
}
