/* The routes of runs: storing, listing, fetching, excluding and deleting them. */
#include <stdlib.h>

#include "core/run/document.h"
#include "server/judge/reports/dropped.h"
#include "server/judge/reports/runs.h"
#include "server/protocol/limits.h"
#include "server/service/routes/answer.h"
#include "server/service/routes/body.h"
#include "server/store/decisions.h"
#include "server/store/export.h"

static int store_runs(ww_request *request, const ww_runs *runs, size_t *added, ww_err *err)
{
    if (ww_db_import_runs(request->db, runs, added, err))
        return -1;
    json_t *dropped = ww_dropped_by_new_runs(request->db, *added, err);
    int rc = dropped ? 0 : -1;

    if (json_array_size(dropped))
        json_object_set(request->answer, "dropped", dropped);
    json_decref(dropped);
    return rc;
}

/* The reply follows the commit, so what is acknowledged is on disk. The analysis is left to the
 * next reader or pause in the writes, so it is done once for any number of pushes. */
static int post_runs(ww_request *request, ww_err *err)
{
    ww_runs runs = {0};
    size_t added = 0;
    int rc = ww_take_runs(request, &runs, err);

    if (!rc && ww_runs_have_decisions(&runs) && !(request->client->rights & WW_RIGHT_TRIAGE))
        rc = WW_REFUSE(err, MHD_HTTP_FORBIDDEN,
                       "the runs come with an export's decisions, and the token of '%s' lacks the "
                       "right to triage",
                       request->client->name);
    if (!rc && store_runs(request, &runs, &added, err))
        rc = ww_failure_of(err);
    request->created = added > 0;
    json_object_set_new(request->answer, "runs", json_integer((json_int_t)runs.count));
    json_object_set_new(request->answer, "added", json_integer((json_int_t)added));
    ww_runs_free(&runs);
    return rc;
}

#define FILTER_PARAMETERS                                                                          \
    "id", "commit", "branch", "device", "device_contains", "card", "from", "to", "pull_request"

static ww_run_filter filter_of(const json_t *query)
{
    return (ww_run_filter){
        .id = ww_query_text(query, "id"),
        .commit = ww_query_text(query, "commit"),
        .branch = ww_query_text(query, "branch"),
        .whole_device = ww_query_text(query, "device"),
        .device = ww_query_text(query, "device_contains"),
        .card = ww_query_text(query, "card"),
        .from = ww_query_text(query, "from"),
        .to = ww_query_text(query, "to"),
        .pull_request = ww_query_text(query, "pull_request"),
    };
}

static int get_runs(ww_request *request, ww_err *err)
{
    ww_run_filter filter = filter_of(request->query);
    ww_page page;

    if (ww_query_page(request->query, WW_DEFAULT_PAGE, WW_MAX_PAGE, &page, err))
        return MHD_HTTP_BAD_REQUEST;
    filter.limit = page.limit + 1;
    filter.offset = page.offset;
    json_t *runs = ww_list_runs(request->db, &filter, NULL, err);
    return ww_answer_with(request, ww_page_of("runs", runs, page), err);
}

static int send_run(ww_request *request, const char *uid, const ww_result_filter *filter,
                    ww_run_detail detail, ww_err *err)
{
    ww_buf text = {0};
    ww_run run = {0};
    bool excluded;
    int64_t id;

    if (ww_db_find_run(request->db, uid, &id, err))
        return -1;
    if (!id)
        return WW_REFUSE(err, MHD_HTTP_NOT_FOUND, "the database has no run '%.80s'", uid);
    int rc = ww_db_load_run(request->db, id, filter, detail, &run, &excluded, err);
    if (!rc)
        ww_runs_print(&(ww_runs){&run, 1}, &text);
    ww_run_free(&run);
    if (!rc && ww_spool_add(request->reply, text.data, text.size, err))
        rc = ww_spool_failure(err);
    ww_buf_free(&text);
    return rc;
}

static int get_run(ww_request *request, ww_err *err)
{
    const json_t *query = request->query;
    const char *uid, *named = ww_query_text(query, "detail");
    int detail = named ? ww_find_name("detail", named, ww_run_detail_names, WW_RUN_DETAIL_COUNT,
                                      sizeof *ww_run_detail_names, err)
                       : WW_WITH_SAMPLES;
    char *axes = NULL;

    if (detail < 0 || ww_query_require(query, "id", &uid, err) || ww_query_axes(query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    ww_result_filter filter = {ww_query_text(query, "benchmark_glob"),
                               ww_query_text(query, "policy"), axes};
    int rc = send_run(request, uid, &filter, detail, err);
    free(axes);
    return rc;
}

typedef struct {
    bool excluded;
    char *note;
} exclusion_body;

static const ww_json_field exclusion_fields[] = {
    {"excluded", &ww_flag_field, offsetof(exclusion_body, excluded), .required = true},
    {"note", &ww_text_field, offsetof(exclusion_body, note)},
    {0},
};

static int post_exclusion(ww_request *request, ww_err *err)
{
    ww_run_filter filter = filter_of(request->query);
    exclusion_body body = {0};
    int rc = ww_body_read(request->body, exclusion_fields, &body, err);

    if (!rc) {
        json_t *runs =
            ww_list_runs(request->db, &filter, &(ww_exclusion){body.excluded, body.note}, err);

        rc = ww_answer_with(request, json_pack("{so}", "runs", runs), err);
    }
    free(body.note);
    return rc;
}

static int post_deletion(ww_request *request, ww_err *err)
{
    static const ww_json_field fields[] = {{"ids", &ww_strings_field, .required = true}, {0}};
    ww_strings ids = {0};
    int rc = ww_body_read(request->body, fields, &ids, err);
    int64_t count = rc ? -1 : ww_delete_runs(request->db, &ids, err);

    ww_strings_free(&ids);
    return rc ? rc
              : ww_answer_with(request,
                               count < 0 ? NULL : json_pack("{sI}", "deleted", (json_int_t)count),
                               err);
}

const ww_route ww_run_routes[] = {
    {"POST", "/api/v1/runs", WW_RIGHT_PUSH, WW_CONNECTION, post_runs, .work = WW_WORK_WRITING,
     .takes_runs = true},
    {"GET", "/api/v1/runs", WW_RIGHT_READ, WW_CONNECTION, get_runs,
     WW_PARAMETERS(FILTER_PARAMETERS, "limit", "offset")},
    {"GET", "/api/v1/run", WW_RIGHT_READ, WW_CONNECTION, get_run,
     WW_PARAMETERS("id", "benchmark_glob", "axes", "policy", "detail"), WW_WORK_REPORTING},
    {"POST", "/api/v1/exclusion", WW_RIGHT_TRIAGE, WW_CONNECTION, post_exclusion,
     WW_PARAMETERS(FILTER_PARAMETERS), WW_WORK_WRITING},
    {"POST", "/api/v1/deletion", WW_RIGHT_TRIAGE, WW_CONNECTION, post_deletion,
     .work = WW_WORK_WRITING},
    {0},
};
