/* The routes of verdicts: check, compare, summary and the list of pull requests. */
#include <math.h>

#include "server/judge/reports/instructions.h"
#include "server/judge/reports/pulls.h"
#include "server/judge/reports/summary.h"
#include "server/protocol/limits.h"
#include "server/service/routes/answer.h"
#include "server/service/routes/body.h"

static ww_revision base_of(const json_t *query)
{
    return (ww_revision){ww_query_text(query, "base"), ww_query_text(query, "base_sha")};
}

static int read_fail_on(const json_t *query, ww_fail_on *fail_on, ww_err *err)
{
    const char *list = ww_query_text(query, "fail_on");

    return list ? ww_parse_fail_on(list, fail_on, err) : 0;
}

static int check(ww_request *request, ww_check_request wanted, ww_err *err)
{
    const char *shards;

    wanted.commit = ww_commit_of(request->query);
    wanted.base = base_of(request->query);
    if (!ww_may_write(request->client))
        wanted.limits = (ww_scratch_limits){WW_ANONYMOUS_CPU_SECONDS, WW_ANONYMOUS_PAGE_MEGABYTES};
    if (read_fail_on(request->query, &wanted.fail_on, err) ||
        ww_read_choice(request, "shards", WW_PARAMETERS("all", "any"), &shards, err))
        return MHD_HTTP_BAD_REQUEST;
    wanted.partial = ww_same_text(shards, "any");
    json_t *report = ww_check(request->db, &wanted, err);
    if (!report && err->kind == WW_ERR_UNSUPPORTED)
        ww_err_prefix(err, "cannot judge these runs without the token");
    return ww_answer_with(request, report, err);
}

static int get_check(ww_request *request, ww_err *err)
{
    return check(request,
                 (ww_check_request){.pull_request = ww_query_text(request->query, "pull_request")},
                 err);
}

static int post_check_stored(ww_request *request, ww_err *err)
{
    static const ww_json_field fields[] = {
        {"run_ids", &ww_strings_field, offsetof(ww_check_request, run_ids), .required = true},
        {0},
    };
    ww_check_request wanted = {0};
    int rc = ww_body_read(request->body, fields, &wanted, err);

    if (!rc && (!wanted.run_ids.count || wanted.run_ids.count > WW_MAX_RUN_IDS))
        rc = WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "'run_ids' must name from 1 to %d runs",
                       WW_MAX_RUN_IDS);
    if (!rc)
        rc = check(request, wanted, err);
    ww_strings_free(&wanted.run_ids);
    return rc;
}

/* An upper bound, for a run document that has not been read yet: a time and each other metric. */
static size_t count_series(const json_t *document)
{
    size_t count = 0, i;
    json_t *item;

    json_array_foreach (document, i, item)
        count += count_series(item);
    json_array_foreach (json_object_get(document, "results"), i, item)
        count += 1 + json_object_size(json_object_get(item, "metrics"));
    return count;
}

static int limit_anonymous_runs(const json_t *document, ww_err *err)
{
    bool many_runs = json_array_size(document) > WW_ANONYMOUS_MAX_RUNS;

    if (!many_runs && count_series(document) <= WW_ANONYMOUS_MAX_SERIES)
        return 0;
    return WW_REFUSE(err, MHD_HTTP_CONTENT_TOO_LARGE,
                     "the body has more %s than the limit of %d for a request without the token",
                     many_runs ? "runs" : "series",
                     many_runs ? WW_ANONYMOUS_MAX_RUNS : WW_ANONYMOUS_MAX_SERIES);
}

static int post_check(ww_request *request, ww_err *err)
{
    ww_runs runs = {0};
    int rc = ww_may_write(request->client) ? 0 : limit_anonymous_runs(request->body, err);

    if (!rc)
        rc = ww_take_runs(request, &runs, err);
    if (!rc)
        rc = check(request, (ww_check_request){.runs = &runs}, err);
    ww_runs_free(&runs);
    return rc;
}

static int get_compare(ww_request *request, ww_err *err)
{
    const json_t *query = request->query;
    const char *floor = ww_query_text(query, "floor");
    ww_revision base = base_of(query), commit = ww_commit_of(query);
    ww_compare_options options = {.floor = NAN};

    if (ww_query_require(query, "base", &base.name, err) ||
        ww_query_require(query, "commit", &commit.name, err) ||
        read_fail_on(query, &options.fail_on, err) ||
        ww_read_base_match(request, &options.nearest_base, err))
        return MHD_HTTP_BAD_REQUEST;
    if (options.fail_on.open)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "'open' is for check alone");
    if (floor && (!ww_parse_real(floor, &options.floor) || options.floor < 0 || options.floor > 10))
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "parameter 'floor' must be a fraction from 0 to 10, not '%.80s'", floor);
    return ww_answer_with(request, ww_compare_commits(request->db, &base, &commit, &options, err),
                          err);
}

static int get_summary(ww_request *request, ww_err *err)
{
    const json_t *query = request->query;
    ww_summary_end from = {{.sha = ww_query_text(query, "from_sha")},
                           ww_query_text(query, "from_ancestors")};
    ww_summary_end to = {{.sha = ww_query_text(query, "to_sha")},
                         ww_query_text(query, "to_ancestors")};

    if (ww_query_require(query, "from", &from.revision.name, err) ||
        ww_query_require(query, "to", &to.revision.name, err))
        return MHD_HTTP_BAD_REQUEST;
    return ww_answer_with(request, ww_summarize_range(request->db, &from, &to, err), err);
}

static int get_pull_requests(ww_request *request, ww_err *err)
{
    const char *verdicts;
    ww_page page;

    if (ww_query_page(request->query, WW_USUAL_PULL_REQUESTS, WW_MAX_PULL_REQUESTS, &page, err) ||
        ww_read_choice(request, "verdicts", WW_PARAMETERS("true", "false"), &verdicts, err))
        return MHD_HTTP_BAD_REQUEST;
    return ww_answer_with(request,
                          ww_list_pull_requests(request->db,
                                                ww_query_text(request->query, "pull_request"), page,
                                                !ww_same_text(verdicts, "false"), err),
                          err);
}

static int get_instructions(ww_request *request, ww_err *err)
{
    const char *old, *new;

    if (ww_query_require(request->query, "old", &old, err) ||
        ww_query_require(request->query, "new", &new, err))
        return MHD_HTTP_BAD_REQUEST;
    json_t *diff = ww_compare_instructions(request->db, old, new, err);
    if (!diff && err->kind == WW_ERR_UNSUPPORTED)
        return MHD_HTTP_NOT_IMPLEMENTED;
    return ww_answer_with(request, diff, err);
}

const ww_route ww_report_routes[] = {
    {"GET", "/api/v1/check", WW_RIGHT_READ, WW_CONNECTION, get_check,
     WW_PARAMETERS("commit", "commit_sha", "base", "base_sha", "fail_on", "pull_request"),
     WW_WORK_REPORTING},
    {"POST", "/api/v1/check", WW_RIGHT_READ, WW_CONNECTION, post_check,
     WW_PARAMETERS("base", "base_sha", "fail_on", "shards"), WW_WORK_REPORTING, .takes_runs = true},
    {"POST", "/api/v1/check-stored", WW_RIGHT_READ, WW_CONNECTION, post_check_stored,
     WW_PARAMETERS("base", "base_sha", "fail_on", "shards"), WW_WORK_REPORTING},
    {"GET", "/api/v1/compare", WW_RIGHT_READ, WW_CONNECTION, get_compare,
     WW_PARAMETERS("base", "base_sha", "commit", "commit_sha", "floor", "fail_on", "base_match"),
     WW_WORK_REPORTING},
    {"GET", "/api/v1/summary", WW_RIGHT_READ, WW_CONNECTION, get_summary,
     WW_PARAMETERS("from", "from_sha", "from_ancestors", "to", "to_sha", "to_ancestors"),
     WW_WORK_REPORTING},
    {"GET", "/api/v1/pull-requests", WW_RIGHT_READ, WW_CONNECTION, get_pull_requests,
     WW_PARAMETERS("pull_request", "verdicts", "limit", "offset"), WW_WORK_REPORTING},
    {"GET", "/api/v1/instructions", WW_RIGHT_READ, WW_CONNECTION, get_instructions,
     WW_PARAMETERS("old", "new"), WW_WORK_REPORTING},
    {0},
};
