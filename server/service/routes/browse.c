/* The routes behind the dashboard's pages. */
#include <string.h>

#include "core/base/json.h"
#include "server/judge/analysis/cause.h"
#include "server/protocol/limits.h"
#include "server/service/routes/parameters.h"
#include "server/store/views.h"

enum {
    MOST_STATES = 5000,
    USUAL_TREND_COMMITS = 60,
    MOST_TREND_COMMITS = 1000,
    USUAL_GROUPS = 10,
    MOST_GROUPS = 200,
    USUAL_MEMBERS = 3,
    MOST_MEMBERS = 4000, /* of all the groups in a page */
    MOST_SAMPLES = 2000,
};

static const char *given(const ww_request *request, const char *name)
{
    return ww_query_text(request->query, name);
}

/* Takes `members`, which is NULL after a failure. */
static int answer_with(ww_request *request, json_t *members)
{
    return json_object_update_new(request->answer, members);
}

static int require_commit(const ww_request *request, int64_t *commit, ww_err *err)
{
    const char *name;
    int rc = ww_query_require(request->query, "commit", &name, err);

    return rc ? rc : ww_read_commit(request, "commit", commit, err);
}

/* The pages name the database in commands. Its folder is nothing that a reader needs to know. */
static int get_project(ww_request *request, ww_err *err)
{
    json_object_set_new(request->answer, "database",
                        ww_json_text(basename(request->service->db_path)));
    return answer_with(request, ww_db_describe_project(request->db, err));
}

static int get_devices(ww_request *request, ww_err *err)
{
    return json_object_set_new(request->answer, "devices", ww_db_list_devices(request->db, err));
}

static int get_schema(ww_request *request, ww_err *err)
{
    return json_object_set_new(request->answer, "views", ww_db_describe_views(request->db, err));
}

static int get_benchmarks(ww_request *request, ww_err *err)
{
    ww_page page;

    if (ww_query_page(request->query, MOST_STATES, MOST_STATES, &page, err))
        return MHD_HTTP_BAD_REQUEST;
    return answer_with(request,
                       ww_db_list_benchmarks(request->db, given(request, "device"), page, err));
}

static int get_states(ww_request *request, ww_err *err)
{
    ww_page page;

    if (ww_query_page(request->query, MOST_STATES, MOST_STATES, &page, err))
        return MHD_HTTP_BAD_REQUEST;
    return answer_with(request, ww_db_list_states(request->db, given(request, "device"),
                                                  given(request, "benchmark"),
                                                  given(request, "search"), page, err));
}

static int get_commits(ww_request *request, ww_err *err)
{
    ww_page page;

    if (ww_query_page(request->query, WW_DEFAULT_PAGE, WW_MAX_PAGE, &page, err))
        return MHD_HTTP_BAD_REQUEST;
    return answer_with(request, ww_db_list_commits(request->db, given(request, "name"),
                                                   given(request, "search"), page, err));
}

static int get_commit(ww_request *request, ww_err *err)
{
    int64_t commit;
    int rc = require_commit(request, &commit, err);

    return rc ? rc
              : answer_with(request, ww_db_describe_commit(request->db, commit,
                                                           given(request, "device"), err));
}

static int get_change_groups(ww_request *request, ww_err *err)
{
    ww_change_filter filter = {
        .kind = given(request, "kind"),
        .state = given(request, "state"),
        .direction = given(request, "direction"),
        .confidence = given(request, "confidence"),
    };
    ww_group_query wanted = {
        given(request, "device"),
        given(request, "search"),
        filter.kind,
        filter.state,
        filter.direction,
        filter.confidence,
        .members = USUAL_MEMBERS,
    };
    const char *order;

    if (ww_change_filter_check(&filter, err) ||
        ww_read_choice(request, "cause",
                       WW_PARAMETERS("policy", "code", "work", "environment", "unknown"),
                       &wanted.cause, err) ||
        ww_read_choice(request, "order", WW_PARAMETERS("worst", "newest"), &order, err) ||
        ww_query_page(request->query, USUAL_GROUPS, MOST_GROUPS, &wanted.page, err) ||
        ww_query_int(request->query, "members", 1, MOST_MEMBERS / wanted.page.limit,
                     &wanted.members, err))
        return MHD_HTTP_BAD_REQUEST;
    wanted.newest_first = ww_same_text(order, "newest");
    int rc = ww_read_commit(request, "commit", &wanted.commit, err);
    return rc ? rc : answer_with(request, ww_db_list_change_groups(request->db, &wanted, err));
}

static int answer_trend(ww_request *request, const ww_state_key *state, ww_err *err)
{
    ww_trend_query wanted = {*state, USUAL_TREND_COMMITS, .branch = given(request, "branch")};
    int rc =
        ww_query_int(request->query, "limit", 1, MOST_TREND_COMMITS, &wanted.most_commits, err);

    rc = rc ? rc : ww_read_commit(request, "from", &wanted.from, err);
    rc = rc ? rc : ww_read_commit(request, "to", &wanted.to, err);
    rc = rc ? rc : ww_read_commit(request, "around", &wanted.around, err);
    return rc ? rc : answer_with(request, ww_db_describe_trend(request->db, &wanted, err));
}

static int get_trend(ww_request *request, ww_err *err)
{
    return ww_with_state(request, answer_trend, err);
}

static int answer_policies(ww_request *request, const ww_state_key *state, ww_err *err)
{
    int64_t commit;
    ww_page page;
    int rc = ww_query_page(request->query, WW_MAX_PAGE, WW_MAX_PAGE, &page, err);

    rc = rc ? rc : ww_read_commit(request, "commit", &commit, err);
    return rc ? rc
              : answer_with(request,
                            ww_db_describe_policies(request->db, state, commit, page, err));
}

static int get_policies(ww_request *request, ww_err *err)
{
    return ww_with_state(request, answer_policies, err);
}

static int answer_sides(ww_request *request, ww_result_key before, ww_result_key after, ww_err *err)
{
    json_t *answer = request->answer;

    if (json_object_set_new(answer, "before",
                            ww_db_describe_in_full(request->db, before, MOST_SAMPLES, err)) ||
        json_object_set_new(answer, "after",
                            ww_db_describe_in_full(request->db, after, MOST_SAMPLES, err)))
        return -1;
    json_t *new = json_object_get(answer, "after");
    json_t *old = before.run ? json_object_get(answer, "before") : new;
    answer_with(request, ww_compare_results(old, new, false));
    json_object_del(answer, "cause"); /* two results alone do not show that anything changed */
    return 0;
}

static int answer_pair(ww_request *request, const ww_state_key *state, ww_err *err)
{
    const char *policy = given(request, "policy") ? given(request, "policy") : WW_DEFAULT_POLICY;
    ww_result_key before, after;
    int64_t base, commit;
    bool nearest;
    int rc = require_commit(request, &commit, err);

    rc = rc ? rc : ww_read_commit(request, "base", &base, err);
    rc = rc ? rc : ww_read_base_match(request, &nearest, err);
    if (rc)
        return rc;
    if ((nearest ? ww_db_find_nearest_result(request->db, state, policy, base, &before, err)
                 : ww_db_find_result(request->db, state, policy, base, NULL, &before, err)) ||
        ww_db_find_result(request->db, state, policy, commit, given(request, "run"), &after, err))
        return -1;
    if (!after.run)
        return WW_REFUSE(err, MHD_HTTP_NOT_FOUND, "commit '%.80s' has no result of this series",
                         given(request, "commit"));
    return answer_sides(request, before, after, err);
}

static int get_pair(ww_request *request, ww_err *err)
{
    return ww_with_state(request, answer_pair, err);
}

static int get_change(ww_request *request, ww_err *err)
{
    ww_change_filter filter = {.limit = 2};
    ww_result_key before, after;

    if (ww_query_require(request->query, "id", &filter.id, err))
        return MHD_HTTP_BAD_REQUEST;
    json_t *found = ww_db_list_changes(request->db, &filter, err);
    if (!found)
        return -1;
    json_t *change = json_array_get(found, 0);
    size_t count = json_array_size(found);
    json_object_set(request->answer, "change", change);
    json_decref(found);
    if (!count)
        return WW_REFUSE(err, MHD_HTTP_NOT_FOUND,
                         "there is no change '%.80s'; later results may have withdrawn it",
                         filter.id);
    if (count > 1)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "change '%.80s' is ambiguous: give more of it",
                         filter.id);
    if (ww_db_find_sides(request->db, ww_json_member(change, "id"), &before, &after, err))
        return -1;
    return answer_sides(request, before, after, err);
}

#define READS(name) "GET", "/api/v1/" name, WW_RIGHT_READ, WW_ANALYSED_SNAPSHOT
#define STATE "device", "benchmark", "axes", "metric"
#define PAGE "limit", "offset"

const ww_route ww_browse_routes[] = {
    {READS("project"), get_project},
    {READS("devices"), get_devices},
    {READS("benchmarks"), get_benchmarks, WW_PARAMETERS("device", PAGE)},
    {READS("states"), get_states, WW_PARAMETERS("device", "benchmark", "search", PAGE)},
    {READS("change-groups"), get_change_groups,
     WW_PARAMETERS("device", "search", "kind", "state", "direction", "confidence", "cause",
                   "commit", "order", "members", PAGE)},
    {READS("trend"), get_trend, WW_PARAMETERS(STATE, "limit", "from", "to", "around", "branch")},
    {READS("policies"), get_policies, WW_PARAMETERS(STATE, "commit", PAGE)},
    {READS("change"), get_change, WW_PARAMETERS("id")},
    {READS("pair"), get_pair,
     WW_PARAMETERS(STATE, "policy", "commit", "run", "base", "base_match")},
    {READS("commits"), get_commits, WW_PARAMETERS("name", "search", PAGE)},
    {READS("commit"), get_commit, WW_PARAMETERS("commit", "device")},
    {READS("schema"), get_schema},
    {0},
};
