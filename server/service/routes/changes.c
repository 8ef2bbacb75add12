/* The routes of main's changes: listing and triaging them. */
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/triage.h"
#include "server/judge/reports/report.h"
#include "server/protocol/limits.h"
#include "server/service/routes/answer.h"
#include "server/service/routes/body.h"

static int get_changes(ww_request *request, ww_err *err)
{
    const json_t *query = request->query;
    ww_revision commit = ww_commit_of(query);
    bool enough_data = false;
    char *axes = NULL;
    ww_page page;

    if (ww_query_page(query, WW_DEFAULT_PAGE, WW_MAX_PAGE, &page, err) ||
        ww_query_axes(query, &axes, err))
        return MHD_HTTP_BAD_REQUEST;
    ww_change_filter filter = {
        .id = ww_query_text(query, "id"),
        .exactly = {ww_query_text(query, "device"), ww_query_text(query, "benchmark"), axes},
        .device = ww_query_text(query, "device_contains"),
        .benchmark = ww_query_text(query, "benchmark_glob"),
        .policy = ww_query_text(query, "policy"),
        .metric = ww_query_text(query, "metric"),
        .kind = ww_query_text(query, "kind"),
        .state = ww_query_text(query, "state"),
        .direction = ww_query_text(query, "direction"),
        .confidence = ww_query_text(query, "confidence"),
        .limit = page.limit + 1,
        .offset = page.offset,
    };
    json_t *changes = ww_list_changes(request->db, &commit, &filter, &enough_data, err);
    int rc = ww_answer_with(request, ww_page_of("changes", changes, page), err);

    free(axes);
    return rc ? rc : json_object_set_new(request->answer, "enough_data", json_boolean(enough_data));
}

static int get_flaky(ww_request *request, ww_err *err)
{
    return ww_answer_with(request, json_pack("{so}", "flaky", ww_list_flaky(request->db, err)),
                          err);
}

typedef struct {
    char *state, *commit, *up_to, *note, *link;
    ww_strings ids, replaces;
} triage_body;

static const ww_json_field triage_fields[] = {
    {"state", &ww_text_field, offsetof(triage_body, state), .required = true},
    {"ids", &ww_strings_field, offsetof(triage_body, ids)},
    {"commit", &ww_text_field, offsetof(triage_body, commit)},
    {"up_to", &ww_text_field, offsetof(triage_body, up_to)},
    {"note", &ww_text_field, offsetof(triage_body, note)},
    {"link", &ww_text_field, offsetof(triage_body, link)},
    {"replaces", &ww_strings_field, offsetof(triage_body, replaces)},
    {0},
};

static int triage(ww_request *request, const triage_body *body, ww_err *err)
{
    static const char *const states[] = {"open", "acknowledged", "ignored", "unchanged"};
    const char *state = ww_same_text(body->state, "unchanged") ? NULL : body->state;

    if (ww_find_name("state", body->state, states, WW_COUNT(states), sizeof *states, err) < 0)
        return MHD_HTTP_BAD_REQUEST;
    if (!body->ids.count && !body->commit && !body->up_to)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "say which changes, by 'ids', 'commit' or 'up_to'");
    json_t *changes =
        ww_triage_changes(request->db, &(ww_triage_choice){body->ids, body->commit, body->up_to},
                          &(ww_triage){state, body->note, body->link, body->replaces}, err);
    return ww_answer_with(request, json_pack("{so}", "changes", changes), err);
}

static int post_triage(ww_request *request, ww_err *err)
{
    triage_body body = {0};
    int rc = ww_body_read(request->body, triage_fields, &body, err);

    if (!rc)
        rc = triage(request, &body, err);
    free(body.state);
    free(body.commit);
    free(body.up_to);
    free(body.note);
    free(body.link);
    ww_strings_free(&body.ids);
    ww_strings_free(&body.replaces);
    return rc;
}

const ww_route ww_change_routes[] = {
    {"GET", "/api/v1/changes", WW_RIGHT_READ, WW_CONNECTION, get_changes,
     WW_PARAMETERS("id", "device", "device_contains", "benchmark", "benchmark_glob", "axes",
                   "policy", "commit", "commit_sha", "metric", "kind", "state", "direction",
                   "confidence", "limit", "offset")},
    {"GET", "/api/v1/flaky", WW_RIGHT_READ, WW_CONNECTION, get_flaky},
    {"POST", "/api/v1/triage", WW_RIGHT_TRIAGE, WW_CONNECTION, post_triage,
     .work = WW_WORK_WRITING},
    {0},
};
