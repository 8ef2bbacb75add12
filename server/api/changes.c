/* The routes of main's changes. */
#include "core/store/changes.h"

#include <limits.h>
#include <stdlib.h>

#include "server/http/route.h"

enum {
    DEFAULT_CHANGES = 100,
    MOST_CHANGES = 1000,
};

static int get_changes(ww_request *request, ww_err *err)
{
    int limit = DEFAULT_CHANGES, offset = 0;
    char *axes = NULL;

    if (ww_query_int(request->query, "limit", 1, MOST_CHANGES, &limit, err) ||
        ww_query_int(request->query, "offset", 0, INT_MAX, &offset, err) ||
        ww_query_axes(request->query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    ww_change_filter filter = {
        .exactly = {ww_query_text(request->query, "device"),
                    ww_query_text(request->query, "benchmark"), axes},
        .commit = ww_query_text(request->query, "commit"),
        .policy = ww_query_text(request->query, "policy"),
        .kind = ww_query_text(request->query, "kind"),
        .state = ww_query_text(request->query, "state"),
        .direction = ww_query_text(request->query, "direction"),
        .confidence = ww_query_text(request->query, "confidence"),
        .limit = limit + 1, /* the extra one tells whether there is another page */
        .offset = offset,
    };
    if (ww_change_filter_check(&filter, err)) {
        free(axes);
        return MHD_HTTP_BAD_REQUEST;
    }
    json_t *changes = ww_db_list_changes(request->db, &filter, err);
    bool more = json_array_remove(changes, (size_t)limit) == 0;

    free(axes);
    json_object_set_new(request->answer, "more", json_boolean(more));
    return json_object_set_new(request->answer, "changes", changes);
}

const ww_route ww_change_routes[] = {
    {"GET", "/api/v1/changes", WW_ACCESS_READ, WW_ANALYSED_SNAPSHOT, get_changes,
     WW_PARAMETERS("device", "benchmark", "axes", "policy", "commit", "kind", "state", "direction",
                   "confidence", "limit", "offset")},
    {0},
};
