/* The checkout says which commit was built. The CI adds what it knows about that same commit, and
 * names the commit itself only where git cannot. */
#include "core/run/git.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/run/ci.h"
#include "core/run/git_ask.h"

/* The CI is more up to date than a clone, but a job may have cloned another repository. */
static char *find_default_branch(const ww_ci_job *job)
{
    char *own = job->default_branch && job->own.sha ? ww_git_resolve(job->own.sha) : NULL;
    char *name = own ? NULL : ww_git_default_branch();

    ww_fill_in_text(&name, job->default_branch);
    free(own);
    return name;
}

/* Only the last part of an address, which forks and mirrors share and which holds no password. */
static char *name_repository(const char *address)
{
    size_t end = address ? strcspn(address, "?#") : 0;

    while (end && address[end - 1] == '/')
        end--;
    if (end >= strlen(".git") && !strncmp(address + end - strlen(".git"), ".git", strlen(".git")))
        end -= strlen(".git");
    while (end && strchr("/.", address[end - 1]))
        end--;
    size_t start = end;
    while (start && !strchr("/:@", address[start - 1]))
        start--;
    return start < end ? ww_strndup(address + start, end - start) : NULL;
}

/* `known` is whether the checkout has the commit. */
static char *find_repository(const ww_ci_job *job, bool known)
{
    char *origin = known ? ww_git_origin_url() : NULL;
    char *name = name_repository(known ? origin : job->repository);

    free(origin);
    return name;
}

static char *find_trunk(const char *default_branch)
{
    return default_branch ? ww_strdup(default_branch) : ww_git_main_or_master();
}

static bool is_on_line(const char *sha, const char *branch)
{
    json_t *line = ww_git_branch_line(branch);
    bool found = json_object_get(line, sha);

    json_decref(line);
    return found;
}

static int name_head_by_ci(const char *revision, const ww_ci_job *job, ww_commit *commit,
                           ww_err *err)
{
    if (job->own.sha)
        commit->sha = ww_git_peek_at_head();
    ww_fill_in_text(&commit->sha, job->likely_sha);
    if (commit->sha)
        return 0;
    if (job->own.sha && job->trigger.pull_request)
        return WW_FAIL(err,
                       "git cannot read a checkout here, and this job may have built either pull "
                       "request %.80s or commit %.12s; give the hash of what it built to --commit",
                       job->trigger.pull_request, job->own.sha);
    if (ww_git_read_dirty(&commit->dirty, err))
        return -1;
    if (revision)
        return WW_FAIL(err, "git cannot tell here which commit 'HEAD' is; give its hash");
    commit->sha = ww_strdup(WW_UNKNOWN_COMMIT);
    commit->dirty = true;
    return 0;
}

static int name_without_git(const char *revision, const ww_ci_job *job, ww_commit *commit,
                            ww_err *err)
{
    if (!revision || !strcmp(revision, "HEAD"))
        return name_head_by_ci(revision, job, commit, err);
    if (ww_starts_with(revision, "HEAD~") || ww_starts_with(revision, "HEAD^"))
        return WW_FAIL(err, "git cannot tell here which commit '%.80s' is; give its hash",
                       revision);
    commit->sha = ww_strdup(ww_abbreviates(revision, job->own.sha)       ? job->own.sha
                            : ww_abbreviates(revision, job->trigger.sha) ? job->trigger.sha
                                                                         : revision);
    return ww_check_commit_name(revision, err);
}

/* An old commit of the trunk is part of every later branch too, but was not measured as theirs. */
static char *find_branch(const char *sha, const char *trunk)
{
    char *head = ww_git_resolve("HEAD");
    bool is_old = !ww_same_text(head, sha) && is_on_line(sha, trunk);

    free(head);
    return is_old ? ww_strdup(trunk) : ww_git_branch_holding(sha);
}

/* Whether the commit is a temporary merge of the pull request onto its target. */
static bool merges_head(const ww_ci_job *job, const char *sha, bool known)
{
    const char *head = job->trigger.sha;
    ww_strings parents = {0};

    if (!head || !strcmp(head, sha))
        return false;
    if (!known)
        return job->own.pull_request && ww_same_text(sha, job->own.sha);
    ww_git_read_parents(sha, &parents);
    bool merges = parents.count == 2 && !strcmp(parents.at[1], head);
    ww_strings_free(&parents);
    return merges;
}

static bool precedes(const char *sha, const char *later)
{
    char *known = later ? ww_git_resolve(later) : NULL;
    ww_strings ancestors = {0};

    if (known)
        ww_git_read_ancestors(known, &ancestors);
    bool found = ww_strings_contain(&ancestors, sha);
    ww_strings_free(&ancestors);
    free(known);
    return found;
}

/* For a commit that a job about a pull request does not name: it may be a baseline, or the pull
 * request after a later push. In doubt it is the pull request's, which keeps it out of the trend.
 * The name of a branch proves little, since a fork has a "main" too. */
static bool is_of_pull_request(const ww_ci_job *job, const ww_commit *commit, const char *trunk,
                               bool known)
{
    const ww_commit *head = &job->trigger;

    if (merges_head(job, commit->sha, known) ||
        (head->sha && ww_strings_contain(&commit->ancestors, head->sha)))
        return true;
    if (ww_same_text(commit->sha, job->target_sha) || precedes(commit->sha, job->own.sha))
        return false;
    if (!head->sha)
        return true;
    return (!commit->branch || ww_same_text(commit->branch, head->branch)) &&
           !is_on_line(commit->sha, trunk);
}

/* What the CI says about the commit; NULL if it speaks only of others. */
static const ww_commit *ask_ci(const ww_ci_job *job, const ww_commit *commit, const char *trunk,
                               bool known)
{
    if (ww_same_text(commit->sha, job->own.sha))
        return &job->own;
    if (ww_same_text(commit->sha, job->trigger.sha))
        return &job->trigger;
    if (job->trigger.pull_request)
        return is_of_pull_request(job, commit, trunk, known) ? &job->trigger : NULL;
    return job->own.sha ? NULL : &job->own;
}

/* Lists `base` and its ancestors, up to the first that the commit's own ancestors include. */
static void set_base(const char *base, ww_commit *commit)
{
    ww_strings chain = {0};

    if (!base || !ww_is_full_hash(base) || !strcmp(base, commit->sha))
        return;
    ww_strings_add(&chain, base);
    if (!ww_strings_contain(&commit->ancestors, base))
        ww_git_read_ancestors(base, &chain);
    for (size_t i = 0; i < chain.count; i++) {
        ww_strings_add(&commit->base_commits, chain.at[i]);
        if (ww_strings_contain(&commit->ancestors, chain.at[i]))
            break;
    }
    ww_strings_free(&chain);
}

void ww_git_describe_base(const char *target, ww_commit *commit)
{
    char *base = target ? ww_git_merge_base(commit->sha, target) : NULL;

    /* A shallow clone lacks the target, which is usually what a branch merged last. The server
     * uses this guess only if it leads to a later commit of main than the ancestors do. */
    if (!base && !commit->pull_request && !ww_same_text(commit->branch, target))
        base = ww_git_last_merged(commit->sha);
    set_base(base, commit);
    free(base);
}

/* A temporary merge is recorded as its author's commit, but keeps its own ancestors, whose first is
 * the baseline. */
static void describe_pull_request(const ww_ci_job *job, const char *trunk, bool known,
                                  ww_commit *commit)
{
    bool is_head = ww_same_text(commit->sha, job->trigger.sha);

    if (merges_head(job, commit->sha, known)) {
        ww_set_text(&commit->sha, job->trigger.sha);
        if (!known && job->target_sha)
            ww_strings_add(&commit->ancestors, job->target_sha);
        set_base(commit->ancestors.count ? commit->ancestors.at[0] : NULL, commit);
    } else if (is_head && job->merge_base) {
        set_base(job->merge_base, commit);
    } else if (known) {
        ww_git_describe_base(job->target_branch ? job->target_branch : trunk, commit);
    }
    /* Any other commit may be a temporary merge, whose second parent is not the target. */
    if (known && is_head && !commit->base_commits.count) {
        char *merged = ww_git_last_merged(commit->sha);

        set_base(merged, commit);
        free(merged);
    }
}

/* A branch gets the Warpwatch-Accept lines of its own commits, and main those of the ancestors that
 * it lists. `built` is the commit, or the temporary merge that it was built as. */
static void describe_accepts(const char *built, ww_commit *commit)
{
    const ww_strings *ancestors = &commit->ancestors;
    const char *since = commit->base_commits.count             ? commit->base_commits.at[0]
                        : ancestors->count == WW_MAX_ANCESTORS ? ancestors->at[ancestors->count - 1]
                                                               : NULL;

    ww_git_read_accepts(built, since, &commit->accepts);
    json_t *merged = strcmp(built, commit->sha) ? json_object_get(commit->accepts, built) : NULL;
    if (merged) {
        json_object_set(commit->accepts, commit->sha, merged);
        json_object_del(commit->accepts, built);
    }
}

static void fill_in_message(const ww_commit *told, ww_commit *commit)
{
    ww_fill_in_text(&commit->time, told->time);
    ww_fill_in_text(&commit->subject, told->subject);
    if (!commit->accepts)
        commit->accepts = json_deep_copy(told->accepts);
}

/* `commit` has its hash, and the branch if the user gave one. `known` is whether git has it. */
static void describe(const ww_ci_job *job, bool known, ww_commit *commit)
{
    bool branch_given = commit->branch;
    char *built = ww_strdup(commit->sha);

    commit->default_branch = find_default_branch(job);
    char *trunk = find_trunk(commit->default_branch);
    commit->repository = find_repository(job, known);
    if (known) {
        commit->root = ww_git_root(commit->sha);
        ww_git_read_ancestors(commit->sha, &commit->ancestors);
    }
    if (!branch_given)
        commit->branch =
            known ? find_branch(commit->sha, trunk) : ww_git_peek_at_branch(commit->sha);
    const ww_commit *told = ask_ci(job, commit, trunk, known);
    if (told && told->branch && !branch_given && (told->pull_request || !commit->branch))
        ww_set_text(&commit->branch, told->branch);
    if (told && told->pull_request) {
        commit->pull_request = ww_strdup(told->pull_request);
        describe_pull_request(job, trunk, known, commit);
    } else if (known) {
        if (!commit->branch && (commit->default_branch || !told) && is_on_line(commit->sha, trunk))
            commit->branch = ww_strdup(trunk);
        ww_git_describe_base(trunk, commit);
    }
    if (known) {
        ww_git_read_time_and_subject(commit);
        describe_accepts(built, commit);
    }
    if (told && ww_same_text(told->sha, commit->sha))
        fill_in_message(told, commit);
    free(built);
    free(trunk);
}

/* An unset variable in a script leaves "", which names nothing. */
static char *trimmed_or_null(const char *text)
{
    char *trimmed = text ? ww_trimmed(text, strlen(text)) : NULL;

    if (trimmed && !*trimmed)
        ww_set_text(&trimmed, NULL);
    return trimmed;
}

int ww_git_describe(const char *revision, const char *branch, ww_commit *commit, ww_err *err)
{
    ww_ci_job job = ww_ci_job_read();
    int rc = 0;

    commit->sha = ww_git_resolve(revision ? revision : "HEAD");
    bool known = commit->sha;
    if (!known)
        rc = name_without_git(revision, &job, commit, err);
    else if (!revision)
        rc = ww_git_read_dirty(&commit->dirty, err);
    if (rc) {
        ww_commit_free(commit);
    } else {
        commit->branch = trimmed_or_null(branch);
        describe(&job, known, commit);
    }
    ww_ci_job_free(&job);
    return rc;
}

void ww_git_describe_commit(const char *sha, ww_commit *commit)
{
    commit->sha = ww_strdup(sha);
    ww_git_read_ancestors(sha, &commit->ancestors);
    ww_git_read_time_and_subject(commit);
}

int ww_git_log_read(ww_git_log *log, ww_err *err)
{
    ww_ci_job job = ww_ci_job_read();
    bool dirty;

    log->default_branch = find_default_branch(&job);
    log->repository = find_repository(&job, true);
    ww_ci_job_free(&job);
    ww_git_read_first_parents(log);
    if (!log->count)
        return ww_git_read_dirty(&dirty, err); /* which tells a refusal from a lack of history */
    log->branch = ww_git_branch_holding("HEAD");
    log->root = ww_git_root(log->at->sha);
    ww_git_read_accepts(log->at->sha, NULL, &log->accepts);
    log->trunk = find_trunk(log->default_branch);
    log->trunk_line = ww_git_branch_line(log->trunk);
    return 0;
}

void ww_git_log_free(ww_git_log *log)
{
    for (size_t i = 0; i < log->count; i++)
        ww_commit_free(&log->at[i]);
    free(log->at);
    free(log->branch);
    free(log->default_branch);
    free(log->repository);
    free(log->root);
    json_decref(log->accepts);
    free(log->trunk);
    json_decref(log->trunk_line);
    *log = (ww_git_log){0};
}
