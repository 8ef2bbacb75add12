#include "server/client/remote.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "core/run/document.h"
#include "server/judge/reports/dropped.h"
#include "server/protocol/limits.h"

#define PARAMETERS(...) ((const char *const[]){__VA_ARGS__, NULL})

/* Takes `answer`, and passes it on if it has a list under `key`. Something else that speaks JSON
 * must not pass for a server that found nothing. */
static json_t *having_list(json_t *answer, const char *key, ww_err *err)
{
    if (!answer || json_is_array(json_object_get(answer, key)))
        return answer;
    ww_err_set(err, WW_ERR_FAILED, "the answer has no '%s'; is --url a warpwatch server?", key);
    json_decref(answer);
    return NULL;
}

/* Takes `answer`. */
static json_t *list_of(json_t *answer, const char *key, ww_err *err)
{
    answer = having_list(answer, key, err);
    json_t *list = json_incref(json_object_get(answer, key));
    json_decref(answer);
    return list;
}

/* Takes `body`, which is NULL where a text would not go into it. */
static json_t *post(const ww_remote *remote, const char *route, const char *const *parameters,
                    json_t *body, ww_err *err)
{
    ww_buf text = {0};

    if (!body) {
        ww_err_set(err, WW_ERR_FAILED, "what is sent to a server must be valid UTF-8");
        return NULL;
    }
    ww_json_print(body, JSON_COMPACT, &text);
    json_decref(body);
    json_t *answer = ww_remote_call(remote, route, parameters, &text, err);
    ww_buf_free(&text);
    return answer;
}

/* An entry that is added between two requests shifts the second page, which then repeats
 * entries. */
static void add_unseen(json_t *entries, json_t *seen, const json_t *page)
{
    json_t *entry;
    size_t i;

    json_array_foreach (page, i, entry) {
        const char *id = ww_json_member(entry, "id");

        if (!json_object_get(seen, id))
            json_array_append(entries, entry);
        json_object_set_new(seen, id, json_true());
    }
}

/* The last page's answer, whose list, named as the route is, holds the entries of all pages; only
 * the first `most` unless that is 0. */
static json_t *get_pages(const ww_remote *remote, const char *route, const char *const *parameters,
                         int64_t most, ww_err *err)
{
    json_t *entries = json_array(), *seen = json_object(), *answer = NULL;
    int64_t offset = 0;

    do {
        int64_t size = most && most - offset < WW_MAX_PAGE ? most - offset : WW_MAX_PAGE;
        char *page = ww_format("%s?limit=%d&offset=%lld", route, (int)size, (long long)offset);

        json_decref(answer);
        answer = having_list(ww_remote_call(remote, page, parameters, NULL, err), route, err);
        add_unseen(entries, seen, json_object_get(answer, route));
        offset += size;
        free(page);
    } while (ww_json_flag(answer, "more") && offset != most);
    json_object_set_new(answer, route, entries);
    json_decref(seen);
    return answer;
}

/* Without the spaces of a file, which would count against the server's limit. So would the machine
 * code, which a verdict does not need. */
static void print_compactly(const ww_runs *runs, bool with_code, ww_buf *out)
{
    ww_buf_puts(out, runs->count == 1 ? "" : "[");
    for (size_t i = 0; i < runs->count; i++) {
        json_t *document = ww_run_to_json(&runs->at[i]);

        if (!with_code)
            json_object_del(document, "machine_code");
        ww_buf_puts(out, i ? "," : "");
        ww_json_print(document, JSON_COMPACT, out);
        json_decref(document);
    }
    ww_buf_puts(out, runs->count == 1 ? "" : "]");
}

static int send_runs(const ww_remote *remote, const ww_buf *document, size_t *added, ww_err *err)
{
    json_t *answer = ww_remote_call(remote, "runs", NULL, document, err);
    json_t *count = json_object_get(answer, "added");
    int rc = answer ? 0 : -1;

    if (answer && !json_is_integer(count))
        rc = WW_FAIL(err, "the answer has no 'added'; is --url a warpwatch server?");
    *added += (size_t)json_integer_value(count);
    char *warning = ww_word_dropped(json_object_get(answer, "dropped"));
    if (warning)
        remote->say("warning: %s", warning);
    free(warning);
    json_decref(answer);
    return rc;
}

/* A run is known by its id or its content, so sending it again cannot store it again. */
int ww_remote_add_runs(const ww_remote *remote, const ww_runs *runs, size_t *added, ww_err *err)
{
    ww_buf document = {0};

    print_compactly(runs, true, &document);
    bool together = runs->count == 1 || document.size <= (size_t)WW_RUNS_MEGABYTES << 20;
    *added = 0;
    int rc = together ? send_runs(remote, &document, added, err) : 0;
    for (size_t i = 0; !together && i < runs->count && !rc; i++) {
        ww_buf_free(&document);
        print_compactly(&(ww_runs){&runs->at[i], 1}, true, &document);
        rc = send_runs(remote, &document, added, err);
    }
    ww_buf_free(&document);
    return rc;
}

/* They go in the body, since a job may have more runs than a URL holds. */
static void print_run_ids(const ww_strings *ids, ww_buf *out)
{
    json_t *body = json_pack("{so}", "run_ids", ww_json_texts(ids));

    ww_json_print(body, JSON_COMPACT, out);
    json_decref(body);
}

json_t *ww_remote_check(const ww_remote *remote, const ww_check_request *request, ww_err *err)
{
    char *fail_on = ww_format_fail_on(&request->fail_on);
    ww_buf document = {0};

    if (request->runs)
        print_compactly(request->runs, false, &document);
    else if (request->run_ids.count)
        print_run_ids(&request->run_ids, &document);
    json_t *report =
        ww_remote_call(remote, !request->runs && request->run_ids.count ? "check-stored" : "check",
                       PARAMETERS("commit", request->commit.name, "commit_sha", request->commit.sha,
                                  "base", request->base.name, "base_sha", request->base.sha,
                                  "fail_on", fail_on, "pull_request", request->pull_request,
                                  "shards", request->partial ? "any" : NULL),
                       document.size ? &document : NULL, err);
    ww_buf_free(&document);
    free(fail_on);
    return having_list(report, "series", err);
}

json_t *ww_remote_compare_commits(const ww_remote *remote, const ww_revision *base,
                                  const ww_revision *commit, const ww_compare_options *options,
                                  ww_err *err)
{
    char *fail_on = ww_format_fail_on(&options->fail_on);
    char *floor = isnan(options->floor) ? NULL : ww_format("%.17g", options->floor);
    json_t *report =
        ww_remote_call(remote, "compare",
                       PARAMETERS("base", base->name, "base_sha", base->sha, "commit", commit->name,
                                  "commit_sha", commit->sha, "floor", floor, "fail_on", fail_on),
                       NULL, err);

    free(floor);
    free(fail_on);
    return having_list(report, "series", err);
}

json_t *ww_remote_summarize_range(const ww_remote *remote, const ww_summary_end *from,
                                  const ww_summary_end *to, ww_err *err)
{
    const char *const *parameters =
        PARAMETERS("from", from->revision.name, "from_sha", from->revision.sha, "from_ancestors",
                   from->ancestors, "to", to->revision.name, "to_sha", to->revision.sha,
                   "to_ancestors", to->ancestors);

    return having_list(ww_remote_call(remote, "summary", parameters, NULL, err), "benchmarks", err);
}

json_t *ww_remote_list_pull_requests(const ww_remote *remote, const char *name, ww_page page,
                                     ww_err *err)
{
    char *limit = ww_format("%d", page.limit);
    json_t *answer = ww_remote_call(remote, "pull-requests",
                                    PARAMETERS("pull_request", name, "limit", limit), NULL, err);

    free(limit);
    return having_list(answer, "pull_requests", err);
}

json_t *ww_remote_list_changes(const ww_remote *remote, const ww_revision *commit,
                               const ww_change_filter *filter, bool *enough_data, ww_err *err)
{
    json_t *answer = get_pages(
        remote, "changes",
        PARAMETERS("id", filter->id, "commit", commit->name, "commit_sha", commit->sha,
                   "benchmark_glob", filter->benchmark, "device_contains", filter->device, "policy",
                   filter->policy, "kind", filter->kind, "state", filter->state, "direction",
                   filter->direction, "confidence", filter->confidence, "metric", filter->metric),
        0, err);

    *enough_data = ww_json_flag(answer, "enough_data");
    return list_of(answer, "changes", err);
}

json_t *ww_remote_list_flaky(const ww_remote *remote, ww_err *err)
{
    return list_of(ww_remote_call(remote, "flaky", NULL, NULL, err), "flaky", err);
}

json_t *ww_remote_triage_changes(const ww_remote *remote, const ww_triage_choice *choice,
                                 const ww_triage *triage, ww_err *err)
{
    json_t *body = json_pack("{so ss ss? ss* ss? ss?}", "ids", ww_json_texts(&choice->ids), "state",
                             triage->state, "commit", choice->commit, "up_to", choice->up_to,
                             "note", triage->note, "link", triage->link);
    return list_of(post(remote, "triage", NULL, body, err), "changes", err);
}

json_t *ww_remote_list_runs(const ww_remote *remote, const ww_run_filter *filter,
                            const ww_exclusion *exclusion, ww_err *err)
{
    const char *const *chosen =
        PARAMETERS("id", filter->id, "commit", filter->commit, "branch", filter->branch,
                   "device_contains", filter->device, "card", filter->card, "from", filter->from,
                   "to", filter->to, "pull_request", filter->pull_request);

    if (!exclusion)
        return list_of(get_pages(remote, "runs", chosen, filter->limit, err), "runs", err);
    json_t *body = json_pack("{sb ss?}", "excluded", exclusion->excluded, "note", exclusion->note);
    return list_of(post(remote, "exclusion", chosen, body, err), "runs", err);
}

int64_t ww_remote_delete_runs(const ww_remote *remote, const ww_strings *ids, ww_err *err)
{
    json_t *answer =
        post(remote, "deletion", NULL, json_pack("{so}", "ids", ww_json_texts(ids)), err);
    int64_t count = answer ? ww_json_int(answer, "deleted") : -1;

    json_decref(answer);
    return count;
}

json_t *ww_remote_rename(const ww_remote *remote, const ww_rename *rename, ww_err *err)
{
    json_t *answer =
        rename ? post(remote, "renames", NULL, ww_fields_write(ww_rename_fields, rename, NULL), err)
               : ww_remote_call(remote, "renames", NULL, NULL, err);

    json_object_del(answer, "names");
    return having_list(answer, "renames", err);
}

json_t *ww_remote_settings(const ww_remote *remote, json_t *edit, ww_err *err)
{
    return having_list(edit ? post(remote, "settings", NULL, json_incref(edit), err)
                            : ww_remote_call(remote, "settings", NULL, NULL, err),
                       "floors", err);
}

int ww_remote_load_run(const ww_remote *remote, const char *uid, const ww_result_filter *filter,
                       ww_run_detail detail, ww_run *run, ww_err *err)
{
    const char *const *parameters =
        PARAMETERS("id", uid, "benchmark_glob", filter->benchmark, "axes", filter->axes, "policy",
                   filter->policy, "detail", ww_run_detail_names[detail]);
    json_t *document = ww_remote_call(remote, "run", parameters, NULL, err);
    ww_runs runs = {0};

    if (!document)
        return -1;
    int rc = ww_runs_from_json(document, &runs, err);
    *run = runs.at[0]; /* an answer is an object, so there is just one */
    free(runs.at);
    json_decref(document);
    return rc ? WW_FAIL_IN(err, "cannot read run '%.80s' from the server", uid) : 0;
}

int ww_remote_query(const ww_remote *remote, const ww_query *query, json_t **answer, ww_err *err)
{
    json_t *body = json_pack("{ss si}", "sql", query->sql, "limit", query->rows);

    *answer = having_list(post(remote, "query", NULL, body, err), "columns", err);
    return *answer ? 0 : -1;
}
