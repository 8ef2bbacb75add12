/* The routes behind the dashboard's pages. */
#include <stdlib.h>

#include "core/store/browse.h"
#include "server/http/route.h"

enum {
    DEFAULT_COMMITS = 500,
    MOST_COMMITS = 5000,
};

static int get_devices(ww_request *request, ww_err *err)
{
    return json_object_set_new(request->answer, "devices", ww_db_list_devices(request->db, err));
}

static int get_states(ww_request *request, ww_err *err)
{
    const char *device;

    if (ww_query_require(request->query, "device", &device, err))
        return MHD_HTTP_BAD_REQUEST;
    return json_object_set_new(request->answer, "states",
                               ww_db_list_states(request->db, device, err));
}

static int get_trend(ww_request *request, ww_err *err)
{
    ww_chart_query wanted = {.most_commits = DEFAULT_COMMITS};
    char *axes = NULL;

    if (ww_query_require(request->query, "device", &wanted.device, err) ||
        ww_query_require(request->query, "benchmark", &wanted.benchmark, err) ||
        ww_query_int(request->query, "limit", 1, MOST_COMMITS, &wanted.most_commits, err) ||
        ww_query_axes(request->query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    wanted.axes = axes ? axes : "{}";
    int rc =
        json_object_update_new(request->answer, ww_db_describe_chart(request->db, &wanted, err));
    free(axes);
    return rc;
}

const ww_route ww_browse_routes[] = {
    {"GET", "/api/v1/devices", WW_ACCESS_READ, WW_SNAPSHOT, get_devices},
    {"GET", "/api/v1/states", WW_ACCESS_READ, WW_SNAPSHOT, get_states, WW_PARAMETERS("device")},
    {"GET", "/api/v1/trend", WW_ACCESS_READ, WW_ANALYSED_SNAPSHOT, get_trend,
     WW_PARAMETERS("device", "benchmark", "axes", "limit")},
    {0},
};
