#include "server/service/routes/answer.h"

#include "core/run/document.h"

int ww_failure_of(const ww_err *err)
{
    switch (err->kind) {
    case WW_ERR_STORAGE:
        return -1;
    case WW_ERR_NOT_FOUND:
        return MHD_HTTP_NOT_FOUND;
    case WW_ERR_CONFLICT:
        return MHD_HTTP_CONFLICT;
    case WW_ERR_UNSUPPORTED:
        return MHD_HTTP_CONTENT_TOO_LARGE;
    default:
        return MHD_HTTP_BAD_REQUEST;
    }
}

int ww_answer_with(ww_request *request, json_t *members, const ww_err *err)
{
    request->exact = true;
    return members ? json_object_update_new(request->answer, members) : ww_failure_of(err);
}

ww_revision ww_commit_of(const json_t *query)
{
    return (ww_revision){ww_query_text(query, "commit"), ww_query_text(query, "commit_sha")};
}

int ww_take_runs(ww_request *request, ww_runs *runs, ww_err *err)
{
    bool foreign = json_is_object(request->body) && !json_object_get(request->body, "format") &&
                   json_object_get(request->body, "benchmarks");
    int rc = ww_runs_from_json(request->body, runs, err);

    json_decref(request->body);
    request->body = NULL;
    if (foreign)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "the body is no run document; 'warpwatch push' and 'warpwatch check' turn "
                         "nvbench's and Google Benchmark's files into one");
    if (!rc && !runs->count)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "the body holds no run");
    return rc ? MHD_HTTP_BAD_REQUEST : 0;
}
