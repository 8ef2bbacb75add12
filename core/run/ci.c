#include "core/run/ci.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/text.h"

static char *github_head_sha(void)
{
    const char *path = ww_getenv("GITHUB_EVENT_PATH");
    json_t *event = path ? json_load_file(path, 0, NULL) : NULL;
    json_t *head = json_object_get(json_object_get(event, "pull_request"), "head");
    char *sha = ww_strdup(ww_json_member(head, "sha"));

    json_decref(event);
    return sha;
}

static ww_ci_job github_pull_request(const char *branch)
{
    const char *ref = ww_getenv("GITHUB_REF_NAME"); /* "17/merge" */
    size_t digits = ref ? strspn(ref, "0123456789") : 0;
    bool numbered = digits && ref[digits] == '/';

    return (ww_ci_job){ww_strdup(branch), numbered ? ww_strndup(ref, digits) : ww_strdup(branch),
                       github_head_sha()};
}

static ww_ci_job gitlab_merge_request(const char *branch)
{
    const char *number = ww_getenv("CI_MERGE_REQUEST_IID");

    return (ww_ci_job){ww_strdup(branch), ww_strdup(number ? number : branch),
                       ww_strdup(ww_getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_SHA"))};
}

static ww_ci_job read_origin(void)
{
    const char *github_source = ww_getenv("GITHUB_HEAD_REF");
    const char *gitlab_source = ww_getenv("CI_MERGE_REQUEST_SOURCE_BRANCH_NAME");
    const char *github_ref = ww_getenv("GITHUB_REF_NAME");

    if (github_source)
        return github_pull_request(github_source);
    if (gitlab_source)
        return gitlab_merge_request(gitlab_source);
    if (ww_same_text(ww_getenv("GITHUB_REF_TYPE"), "tag") || ww_getenv("CI_COMMIT_TAG"))
        return (ww_ci_job){0};
    return (ww_ci_job){ww_strdup(github_ref ? github_ref : ww_getenv("CI_COMMIT_REF_NAME"))};
}

ww_ci_job ww_ci_job_read(void)
{
    const char *github_sha = ww_getenv("GITHUB_SHA");
    ww_ci_job job = read_origin();

    job.sha = ww_strdup(github_sha ? github_sha : ww_getenv("CI_COMMIT_SHA"));
    return job;
}

void ww_ci_job_free(ww_ci_job *job)
{
    free(job->branch);
    free(job->pull_request);
    free(job->head_sha);
    free(job->sha);
    *job = (ww_ci_job){0};
}
