#include "core/run/ci.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"
#include "core/base/utf8.h"
#include "core/run/accept.h"

static char *copy_variable(const char *name)
{
    return ww_getenv(name) ? ww_utf8_repair(ww_getenv(name)) : NULL;
}

static char *copy_member(const json_t *object, const char *key)
{
    return ww_json_scalar_text(json_object_get(object, key));
}

static void set_time_and_message(const char *time, const char *message, ww_commit *commit)
{
    commit->time = time ? ww_timestamp_assuming_utc(time) : NULL;
    commit->subject = message ? ww_trimmed(message, strcspn(message, "\n")) : NULL;
    ww_accepts_add(&commit->accepts, commit->sha, message);
}

/* `event` is a push or a workflow run. */
static void read_head_commit(const json_t *event, ww_commit *commit)
{
    const json_t *head = json_object_get(event, "head_commit");

    if (ww_json_is(head, "id", commit->sha ? commit->sha : ""))
        set_time_and_message(ww_json_member(head, "timestamp"), ww_json_member(head, "message"),
                             commit);
}

static void read_target(const json_t *pull_request, ww_ci_job *job)
{
    job->trigger.pull_request = copy_member(pull_request, "number");
    job->target_branch = copy_member(json_object_get(pull_request, "base"), "ref");
    job->target_sha = copy_member(json_object_get(pull_request, "base"), "sha");
}

static void read_workflow_run(const json_t *run, ww_ci_job *job)
{
    const char *event = ww_json_member(run, "event");

    job->trigger.sha = copy_member(run, "head_sha");
    job->trigger.branch = copy_member(run, "head_branch");
    read_head_commit(run, &job->trigger);
    job->likely_sha = ww_strdup(job->trigger.sha);
    if (!event || !ww_starts_with(event, "pull_request"))
        return;
    read_target(json_array_get(json_object_get(run, "pull_requests"), 0), job);
    if (!job->trigger.pull_request) /* GitHub lists none for a fork */
        job->trigger.pull_request = ww_strdup(job->trigger.branch);
}

/* `ref` is "17/merge" for a job of the pull request itself. One of pull_request_target, or of a
 * pull request that was just merged, runs on a branch of the repository instead. */
static void read_pull_request(const json_t *pull_request, const char *ref, ww_ci_job *job)
{
    const json_t *head = json_object_get(pull_request, "head");
    size_t digits = ref ? strspn(ref, "0123456789") : 0;
    bool is_own = digits && !strcmp(ref + digits, "/merge");

    read_target(pull_request, job);
    job->trigger.sha = copy_member(head, "sha");
    job->trigger.branch =
        ww_json_member(head, "ref") ? copy_member(head, "ref") : copy_variable("GITHUB_HEAD_REF");
    if (!job->target_branch)
        job->target_branch = copy_variable("GITHUB_BASE_REF");
    if (!job->trigger.pull_request)
        job->trigger.pull_request =
            is_own ? ww_strndup(ref, digits) : ww_strdup(job->trigger.branch);
    if (is_own) {
        ww_set_text(&job->own.branch, job->trigger.branch);
        job->own.pull_request = ww_strdup(job->trigger.pull_request);
        job->likely_sha = ww_strdup(job->own.sha);
    }
}

static bool runs_on_default_branch(const char *event)
{
    return ww_same_text(event, "schedule") || ww_same_text(event, "issue_comment") ||
           ww_same_text(event, "workflow_run");
}

static void read_github(ww_ci_job *job)
{
    const char *path = ww_getenv("GITHUB_EVENT_PATH");
    json_t *event = path ? json_load_file(path, 0, NULL) : NULL;
    const json_t *pull_request = json_object_get(event, "pull_request");
    const json_t *issue = json_object_get(event, "issue");

    job->own.sha = copy_variable("GITHUB_SHA");
    job->repository = copy_variable("GITHUB_REPOSITORY");
    if (!ww_same_text(ww_getenv("GITHUB_REF_TYPE"), "tag"))
        job->own.branch = copy_variable("GITHUB_REF_NAME");
    read_head_commit(event, &job->own);
    job->default_branch = runs_on_default_branch(ww_getenv("GITHUB_EVENT_NAME"))
                              ? ww_strdup(job->own.branch)
                              : copy_member(json_object_get(event, "repository"), "default_branch");
    if (json_object_get(event, "workflow_run"))
        read_workflow_run(json_object_get(event, "workflow_run"), job);
    else if (pull_request || ww_getenv("GITHUB_HEAD_REF"))
        read_pull_request(pull_request, ww_getenv("GITHUB_REF_NAME"), job);
    else if (json_object_get(issue, "pull_request"))
        job->trigger.pull_request = copy_member(issue, "number");
    else
        job->likely_sha = ww_strdup(job->own.sha);
    json_decref(event);
}

static void read_merge_request(ww_ci_job *job)
{
    ww_commit *head = &job->trigger;

    /* GitLab gives the hashes of the two branches only where it has merged them. */
    head->sha = copy_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA");
    ww_fill_in_text(&head->sha, job->own.sha);
    head->branch = copy_variable("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
    head->pull_request = copy_variable("CI_MERGE_REQUEST_IID");
    ww_fill_in_text(&head->pull_request, head->branch);
    job->own.branch = ww_strdup(head->branch);
    job->own.pull_request = ww_strdup(head->pull_request);
    job->target_branch = copy_variable("CI_MERGE_REQUEST_TARGET_BRANCH_NAME");
    job->target_sha = copy_variable("CI_MERGE_REQUEST_TARGET_BRANCH_SHA");
    job->merge_base = copy_variable("CI_MERGE_REQUEST_DIFF_BASE_SHA");
}

static void read_gitlab(ww_ci_job *job)
{
    char *message =
        copy_variable(ww_getenv("CI_COMMIT_MESSAGE") ? "CI_COMMIT_MESSAGE" : "CI_COMMIT_TITLE");

    job->own.sha = copy_variable("CI_COMMIT_SHA");
    job->repository = copy_variable("CI_PROJECT_PATH");
    set_time_and_message(ww_getenv("CI_COMMIT_TIMESTAMP"), message, &job->own);
    job->likely_sha = ww_strdup(job->own.sha);
    job->default_branch = copy_variable("CI_DEFAULT_BRANCH");
    if (ww_getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME"))
        read_merge_request(job);
    else if (!ww_getenv("CI_COMMIT_TAG"))
        job->own.branch = copy_variable("CI_COMMIT_REF_NAME");
    free(message);
}

const char *ww_ci_workspace(void)
{
    return ww_getenv(ww_getenv("GITHUB_WORKSPACE") ? "GITHUB_WORKSPACE" : "CI_PROJECT_DIR");
}

ww_ci_job ww_ci_job_read(void)
{
    ww_ci_job job = {0};

    if (ww_getenv("GITHUB_SHA") || ww_getenv("GITHUB_REF_NAME"))
        read_github(&job);
    else
        read_gitlab(&job);
    return job;
}

void ww_ci_job_free(ww_ci_job *job)
{
    ww_commit_free(&job->own);
    ww_commit_free(&job->trigger);
    free(job->likely_sha);
    free(job->target_branch);
    free(job->target_sha);
    free(job->merge_base);
    free(job->default_branch);
    free(job->repository);
    *job = (ww_ci_job){0};
}
