#include "server/formats/checkout.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"

static int by_sha(const void *a, const void *b)
{
    return strcmp((*(const ww_commit *const *)a)->sha, (*(const ww_commit *const *)b)->sha);
}

static int by_prefix(const void *prefix, const void *commit)
{
    return strncasecmp(prefix, (*(const ww_commit *const *)commit)->sha, strlen(prefix));
}

int ww_checkout_open(ww_checkout *checkout, ww_err *err)
{
    const ww_git_log *log = &checkout->log;
    int rc = ww_git_log_read(&checkout->log, err);

    checkout->listed = ww_alloc(log->count, sizeof *checkout->listed);
    checkout->by_sha = ww_alloc(log->count, sizeof *checkout->by_sha);
    for (size_t i = 0; i < log->count; i++)
        checkout->by_sha[i] = &log->at[i];
    qsort(checkout->by_sha, log->count, sizeof *checkout->by_sha, by_sha);
    return rc;
}

/* The one commit of the log whose hash begins so; else NULL. */
static const ww_commit *find(const ww_checkout *checkout, const char *prefix)
{
    const ww_commit **first = checkout->by_sha, **end = first + checkout->log.count;
    const ww_commit **found =
        !ww_is_short_hash(prefix) && !ww_is_full_hash(prefix)
            ? NULL
            : bsearch(prefix, first, checkout->log.count, sizeof *first, by_prefix);

    if (!found || (found > first && !by_prefix(prefix, found - 1)) ||
        (found + 1 < end && !by_prefix(prefix, found + 1)))
        return NULL;
    return *found;
}

void ww_checkout_expect(ww_checkout *checkout, const char *revision)
{
    const ww_commit *found = find(checkout, revision);

    if (found)
        checkout->listed[found - checkout->log.at] = true;
}

static void copy_accepts(const ww_git_log *log, const char *sha, ww_commit *commit)
{
    json_t *lines = json_object_get(log->accepts, sha);

    if (lines && !commit->accepts)
        commit->accepts = json_object();
    if (lines)
        json_object_set_new(commit->accepts, sha, json_deep_copy(lines));
}

static void describe_logged(const ww_checkout *checkout, const ww_commit *found, ww_commit *commit)
{
    const ww_git_log *log = &checkout->log;

    *commit = ww_commit_copy(found);
    copy_accepts(log, found->sha, commit);
    for (size_t i = (size_t)(found - log->at) + 1; i < log->count; i++) {
        ww_strings_add(&commit->ancestors, log->at[i].sha);
        copy_accepts(log, log->at[i].sha, commit);
        if (checkout->listed[i] || commit->ancestors.count == WW_MAX_ANCESTORS)
            break;
    }
}

bool ww_checkout_describe(const ww_checkout *checkout, const char *revision, ww_commit *commit)
{
    const ww_git_log *log = &checkout->log;
    const ww_commit *found = find(checkout, revision);
    char *sha = found || !log->count ? NULL : ww_git_resolve(revision);

    if (sha)
        found = find(checkout, sha);
    if (found)
        describe_logged(checkout, found, commit);
    else if (sha)
        ww_git_describe_commit(sha, commit);
    else
        commit->sha = ww_strdup(revision);
    bool on_trunk = json_object_get(log->trunk_line, commit->sha);
    commit->branch = ww_strdup(on_trunk ? log->trunk : found ? log->branch : NULL);
    commit->default_branch = ww_strdup(log->default_branch);
    /* Of a long branch's commits only the newest is judged, so git is not asked about each. */
    if (!on_trunk && (found ? found == log->at : sha != NULL))
        ww_git_describe_base(log->trunk, commit);
    bool known = found || sha;
    commit->repository = ww_strdup(known ? log->repository : NULL);
    commit->root = ww_strdup(found ? log->root : NULL);
    free(sha);
    return known;
}

void ww_checkout_close(ww_checkout *checkout)
{
    ww_git_log_free(&checkout->log);
    free(checkout->by_sha);
    free(checkout->listed);
}
