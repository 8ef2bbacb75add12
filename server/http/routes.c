#include "server/http/routes.h"

#include <limits.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "core/store/browse.h"
#include "core/store/changes.h"
#include "server/analysis/analyse.h"

enum {
    DEFAULT_CHANGES = 100,
    MOST_CHANGES = 1000,
    DEFAULT_COMMITS = 500,
    MOST_COMMITS = 5000,
};

typedef struct {
    const char *path;
    int (*get)(ww_db *db, const json_t *query, json_t *answer, ww_err *err);
    const char *const *parameters;
    bool needs_analysis;
} route;

#define PARAMETERS(...) ((const char *const[]){__VA_ARGS__, NULL})

static int get_health(ww_db *db, const json_t *query, json_t *answer, ww_err *err)
{
    (void)db, (void)query, (void)err; /* opening the database was the check */
    return json_object_set_new(answer, "status", json_string("ok"));
}

static int get_devices(ww_db *db, const json_t *query, json_t *answer, ww_err *err)
{
    (void)query;
    return json_object_set_new(answer, "devices", ww_db_list_devices(db, err));
}

static int get_states(ww_db *db, const json_t *query, json_t *answer, ww_err *err)
{
    const char *device;

    if (ww_query_require(query, "device", &device, err))
        return MHD_HTTP_BAD_REQUEST;
    return json_object_set_new(answer, "states", ww_db_list_states(db, device, err));
}

static int get_trend(ww_db *db, const json_t *query, json_t *answer, ww_err *err)
{
    ww_chart_query wanted = {.most_commits = DEFAULT_COMMITS};
    char *axes = NULL;

    if (ww_query_require(query, "device", &wanted.device, err) ||
        ww_query_require(query, "benchmark", &wanted.benchmark, err) ||
        ww_query_int(query, "limit", 1, MOST_COMMITS, &wanted.most_commits, err) ||
        ww_query_axes(query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    wanted.axes = axes ? axes : "{}";
    int rc = json_object_update_new(answer, ww_db_describe_chart(db, &wanted, err));
    free(axes);
    return rc;
}

static int get_changes(ww_db *db, const json_t *query, json_t *answer, ww_err *err)
{
    int limit = DEFAULT_CHANGES, offset = 0;
    char *axes = NULL;

    if (ww_query_int(query, "limit", 1, MOST_CHANGES, &limit, err) ||
        ww_query_int(query, "offset", 0, INT_MAX, &offset, err) || ww_query_axes(query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    ww_change_filter filter = {
        .exactly = {ww_query_text(query, "device"), ww_query_text(query, "benchmark"), axes},
        .commit = ww_query_text(query, "commit"),
        .policy = ww_query_text(query, "policy"),
        .kind = ww_query_text(query, "kind"),
        .state = ww_query_text(query, "state"),
        .direction = ww_query_text(query, "direction"),
        .confidence = ww_query_text(query, "confidence"),
        .limit = limit + 1, /* the extra one tells whether there is another page */
        .offset = offset,
    };
    if (ww_change_filter_check(&filter, err)) {
        free(axes);
        return MHD_HTTP_BAD_REQUEST;
    }
    json_t *changes = ww_db_list_changes(db, &filter, err);
    bool more = json_array_remove(changes, (size_t)limit) == 0;

    free(axes);
    json_object_set_new(answer, "more", json_boolean(more));
    return json_object_set_new(answer, "changes", changes);
}

static const route routes[] = {
    {"/healthz", get_health, PARAMETERS(NULL)},
    {"/api/v1/devices", get_devices, PARAMETERS(NULL)},
    {"/api/v1/states", get_states, PARAMETERS("device")},
    {"/api/v1/trend", get_trend, PARAMETERS("device", "benchmark", "axes", "limit"),
     .needs_analysis = true},
    {"/api/v1/changes", get_changes,
     PARAMETERS("device", "benchmark", "axes", "policy", "commit", "kind", "state", "direction",
                "confidence", "limit", "offset"),
     .needs_analysis = true},
};

static int answer_from_snapshot(const route *found, const char *db_path, const json_t *query,
                                json_t *answer, ww_err *err)
{
    ww_db *db = ww_db_open(db_path, WW_DB_EXISTING, err);

    if (!db)
        return -1;
    int rc = found->needs_analysis ? ww_begin_analysed_read(db, err) : ww_db_begin_read(db, err);
    if (!rc)
        rc = ww_db_end(db, found->get(db, query, answer, err), err);
    ww_db_close(db);
    return rc;
}

int ww_routes_answer(const char *db_path, struct MHD_Connection *connection, const char *path,
                     json_t *answer, ww_err *err)
{
    int index = ww_find_name("route", path, routes, WW_COUNT(routes), sizeof *routes, err);

    if (index < 0)
        return MHD_HTTP_NOT_FOUND;
    json_t *query = json_object();
    int rc = ww_query_read(connection, routes[index].parameters, query, err);
    if (!rc)
        rc = answer_from_snapshot(&routes[index], db_path, query, answer, err);
    json_decref(query);
    return rc;
}
