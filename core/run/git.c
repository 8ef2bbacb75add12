#include "core/run/git.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/process.h"
#include "core/base/timestamp.h"
#include "core/base/utf8.h"
#include "core/run/ci.h"

/* In the C locale, to recognise its messages; without replacements, since a commit's parent must be
 * the same in every clone. */
#define GIT(...)                                                                                   \
    ((const char *const[]){"env", "LC_ALL=C", "git", "--no-optional-locks",                        \
                           "--no-replace-objects", __VA_ARGS__, NULL})

enum {
    COMMAND_NOT_FOUND = 127
};

/* What git printed, without the last newline; NULL if it said no. */
static char *ask(const char *const *argv)
{
    ww_process git;
    ww_err ignored;
    char *answer = NULL;

    if (!ww_process_run(argv, &git, &ignored) && git.status == 0) {
        if (git.out.size && git.out.data[git.out.size - 1] == '\n')
            git.out.data[--git.out.size] = '\0';
        answer = ww_utf8_repair(ww_buf_text(&git.out));
    }
    ww_process_free(&git);
    return answer;
}

char *ww_git_resolve(const char *revision)
{
    char *peeled = ww_format("%s^{commit}", revision);
    char *sha = *revision == '-' ? NULL : ask(GIT("rev-parse", "--verify", "--quiet", peeled));
    size_t digits = sha ? strspn(sha, "0123456789abcdef") : 0;

    free(peeled);
    if ((digits == 40 || digits == 64) && !sha[digits])
        return sha;
    free(sha);
    return NULL;
}

/* From the object itself, which names them even where a shallow clone hides them. */
static void read_parents(const char *sha, ww_strings *parents)
{
    char *object = ask(GIT("cat-file", "commit", sha));
    ww_strings lines = {0};

    ww_split(object ? object : "", '\n', &lines);
    for (size_t i = 1; i < lines.count && ww_starts_with(lines.at[i], "parent "); i++)
        ww_strings_add(parents, lines.at[i] + strlen("parent "));
    ww_strings_free(&lines);
    free(object);
}

static void read_ancestors(const char *sha, ww_strings *ancestors)
{
    char *limit = ww_format("--max-count=%d", WW_MAX_ANCESTORS);
    char *chain = ask(GIT("rev-list", "--first-parent", "--skip=1", limit, sha, "--"));
    ww_strings beyond = {0};

    if (chain && *chain)
        ww_split(chain, '\n', ancestors);
    if (ancestors->count < WW_MAX_ANCESTORS)
        read_parents(ancestors->count ? ancestors->at[ancestors->count - 1] : sha, &beyond);
    if (beyond.count)
        ww_strings_add(ancestors, beyond.at[0]);
    ww_strings_free(&beyond);
    free(chain);
    free(limit);
}

#define GIT_LOG(...)                                                                               \
    GIT("log", "--no-show-signature", "--encoding=UTF-8", "--format=%H %ct %s", __VA_ARGS__, "--")

/* From a line of GIT_LOG. */
static void take_time_and_subject(const char *line, ww_commit *commit)
{
    char *rest;

    commit->time = ww_timestamp_format(strtoll(line + strcspn(line, " "), &rest, 10));
    commit->subject = ww_trimmed(rest, strlen(rest));
}

/* Leaves them unknown for a commit that the clone lacks. */
static void read_time_and_subject(ww_commit *commit)
{
    char *line = ask(GIT_LOG("-1", commit->sha));

    if (line && *line)
        take_time_and_subject(line, commit);
    free(line);
}

/* A pull request is built as a temporary merge. It is recorded as its author's commit, but keeps
 * the merge's ancestors, whose first is the baseline. */
static void see_through_merge(const char *head_sha, ww_commit *commit)
{
    ww_strings parents = {0};

    read_parents(commit->sha, &parents);
    if (parents.count == 2 && !strcmp(parents.at[1], head_sha)) {
        free(commit->sha);
        commit->sha = ww_strdup(head_sha);
    }
    ww_strings_free(&parents);
}

/* Being outside a checkout, or having no git, is no failure. */
static int read_dirty(bool *dirty, ww_err *err)
{
    ww_process git;
    int rc = ww_process_run(GIT("status", "--porcelain", "--untracked-files=no"), &git, err);
    const char *complaint = ww_buf_text(&git.err);

    *dirty = git.out.size > 0;
    if (!rc && git.status != 0 && git.status != COMMAND_NOT_FOUND &&
        !strstr(complaint, "not a git repository"))
        rc = WW_FAIL(err, "cannot read the checkout (--commit and --branch do without it): %.*s",
                     (int)git.err.size - 1, complaint);
    ww_process_free(&git);
    return rc;
}

/* What follows `folder` in a reference, for the caller to free; NULL for NULL or for another. */
static char *name_below(const char *folder, const char *ref)
{
    return ref && ww_starts_with(ref, folder) ? ww_strdup(ref + strlen(folder)) : NULL;
}

/* The checked-out branch, if `sha` is part of it. */
static char *branch_holding(const char *sha)
{
    char *yes = ask(GIT("merge-base", "--is-ancestor", sha, "HEAD"));
    char *ref = yes ? ask(GIT("symbolic-ref", "--quiet", "HEAD")) : NULL;
    char *branch = name_below("refs/heads/", ref);

    free(ref);
    free(yes);
    return branch;
}

/* The remote's default branch, or else main or master; NULL if the clone has none of them. */
static char *find_trunk(void)
{
    char *ref = ask(GIT("symbolic-ref", "--quiet", "refs/remotes/origin/HEAD"));
    char *name = name_below("refs/remotes/origin/", ref);

    free(ref);
    if (name)
        return name;
    char *refs =
        ask(GIT("for-each-ref", "--format=%(refname)", "refs/heads/main", "refs/heads/master",
                "refs/remotes/origin/main", "refs/remotes/origin/master"));
    if (refs && *refs)
        name = ww_strdup(strstr(refs, "/main") ? "main" : "master");
    free(refs);
    return name;
}

/* Either of the local branch and the remote's may be behind the other, or missing. */
static ww_git_trunk read_trunk(void)
{
    ww_git_trunk trunk = {find_trunk(), json_object()};

    if (!trunk.name)
        return trunk;
    char *local = ww_format("refs/heads/%s", trunk.name);
    char *remote = ww_format("refs/remotes/origin/%s", trunk.name);
    char *text = ask(GIT("rev-list", "--first-parent", "--ignore-missing", local, remote, "--"));
    ww_strings lines = {0};

    ww_split(text ? text : "", '\n', &lines);
    for (size_t i = 0; i < lines.count; i++)
        json_object_set_new(trunk.commits, lines.at[i], json_true());
    ww_strings_free(&lines);
    free(text);
    free(remote);
    free(local);
    return trunk;
}

static void free_trunk(ww_git_trunk *trunk)
{
    free(trunk->name);
    json_decref(trunk->commits);
}

/* An old commit of the trunk is part of every later branch too, but was not measured as theirs. */
static char *branch_of_revision(const char *sha)
{
    char *head = ww_git_resolve("HEAD");
    ww_git_trunk trunk = ww_same_text(head, sha) ? (ww_git_trunk){0} : read_trunk();
    char *branch =
        json_object_get(trunk.commits, sha) ? ww_strdup(trunk.name) : branch_holding(sha);

    free_trunk(&trunk);
    free(head);
    return branch;
}

int ww_git_describe(const char *revision, const char *branch, ww_commit *commit, ww_err *err)
{
    if (!revision && read_dirty(&commit->dirty, err))
        return -1;
    ww_ci_job job = ww_ci_job_read();

    commit->branch = ww_strdup(branch);
    commit->pull_request = ww_strdup(job.pull_request);
    commit->sha = ww_git_resolve(revision ? revision : "HEAD");
    if (commit->sha) {
        if (!commit->branch)
            commit->branch = (revision ? branch_of_revision : branch_holding)(commit->sha);
        read_ancestors(commit->sha, &commit->ancestors);
        if (job.head_sha)
            see_through_merge(job.head_sha, commit);
        read_time_and_subject(commit);
    } else {
        commit->sha = ww_strdup(revision ? revision : WW_UNKNOWN_COMMIT);
        commit->dirty = !revision;
    }
    if (!commit->branch)
        commit->branch = ww_strdup(job.branch);
    ww_ci_job_free(&job);
    return 0;
}

void ww_git_describe_commit(const char *sha, ww_commit *commit)
{
    commit->sha = ww_strdup(sha);
    read_ancestors(sha, &commit->ancestors);
    read_time_and_subject(commit);
}

int ww_git_log_read(ww_git_log *log, ww_err *err)
{
    char *text = ask(GIT_LOG("--first-parent", "HEAD"));
    ww_strings lines = {0}, beyond = {0};
    bool dirty;

    if (!text)
        return read_dirty(&dirty, err); /* which tells a refusal from a lack of history */
    ww_split(text, '\n', &lines);
    for (size_t i = 0; i < lines.count; i++) {
        ww_commit *commit = WW_PUSH(log);

        commit->sha = ww_strndup(lines.at[i], strcspn(lines.at[i], " "));
        take_time_and_subject(lines.at[i], commit);
    }
    if (log->count)
        read_parents(log->at[log->count - 1].sha, &beyond);
    if (beyond.count)
        WW_PUSH(log)->sha = ww_strdup(beyond.at[0]);
    log->branch = branch_holding("HEAD");
    log->trunk = read_trunk();
    ww_strings_free(&beyond);
    ww_strings_free(&lines);
    free(text);
    return 0;
}

void ww_git_log_free(ww_git_log *log)
{
    for (size_t i = 0; i < log->count; i++)
        ww_commit_free(&log->at[i]);
    free(log->at);
    free(log->branch);
    free_trunk(&log->trunk);
    *log = (ww_git_log){0};
}
