#include "core/run/git_ask.h"

#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/process.h"
#include "core/base/timestamp.h"
#include "core/base/utf8.h"
#include "core/run/accept.h"
#include "core/run/ci.h"

enum {
    COMMAND_NOT_FOUND = 127
};

static bool has_git_entry(const char *folder)
{
    char *path = ww_format("%s/.git", folder);
    bool found = !access(path, F_OK);

    free(path);
    return found;
}

/* The innermost checkout around the working directory that lies within the CI job's workspace, or
 * else that workspace. NULL outside CI. */
static char *find_job_checkout(void)
{
    char *workspace = ww_ci_workspace() ? realpath(ww_ci_workspace(), NULL) : NULL;
    char *folder = workspace ? getcwd(NULL, 0) : NULL;

    while (folder && ww_starts_with(folder, workspace) && folder[strlen(workspace)] == '/') {
        if (has_git_entry(folder)) {
            free(workspace);
            return folder;
        }
        *strrchr(folder, '/') = '\0';
    }
    free(folder);
    return workspace;
}

/* A container's user seldom owns the job's checkout, and git then refuses it. The job builds and
 * runs that code anyway, so git may trust that folder, and no other. Git runs in the C locale, so
 * that its messages can be recognised. It ignores replacements, since a commit's parent must be the
 * same in every clone. */
static int run_git(const char *const *arguments, ww_process *git, ww_err *err)
{
    char *checkout = find_job_checkout();
    char *trust = ww_format("safe.directory=%s", checkout ? checkout : "/dev/null");
    const char *const start[] = {
        "env", "LC_ALL=C", "git", "-c", trust, "--no-optional-locks", "--no-replace-objects"};
    ww_strings argv = {0};

    for (size_t i = 0; i < WW_COUNT(start); i++)
        ww_strings_add(&argv, start[i]);
    while (*arguments)
        ww_strings_add(&argv, *arguments++);
    ww_strings_add(&argv, NULL);
    int rc = ww_process_run((const char *const *)argv.at, git, err);
    ww_strings_free(&argv);
    free(trust);
    free(checkout);
    return rc;
}

int ww_git_lines(const char *const *arguments, ww_strings *lines, ww_err *err)
{
    ww_process git;
    int rc = run_git(arguments, &git, err);
    const char *complaint = ww_buf_text(&git.err);

    if (!rc && git.status)
        rc = WW_FAIL(err, "git failed: %.*s", (int)strcspn(complaint, "\n"), complaint);
    for (char *rest = git.out.data, *line; !rc && lines && (line = strsep(&rest, "\n"));)
        if (*line)
            ww_strings_add(lines, line);
    ww_process_free(&git);
    return rc;
}

/* What git printed, without the last newline; NULL if it failed. */
static char *ask(const char *const *arguments)
{
    ww_process git;
    ww_err ignored;
    char *answer = NULL;

    if (!run_git(arguments, &git, &ignored) && git.status == 0) {
        if (git.out.size && git.out.data[git.out.size - 1] == '\n')
            git.out.data[--git.out.size] = '\0';
        answer = ww_utf8_repair(ww_buf_text(&git.out));
    }
    ww_process_free(&git);
    return answer;
}

/* Appends the lines of the answer. */
static void ask_lines(const char *const *arguments, ww_strings *lines)
{
    char *answer = ask(arguments);

    if (answer && *answer)
        ww_split(answer, '\n', lines);
    free(answer);
}

char *ww_git_resolve(const char *revision)
{
    char *peeled = ww_format("%s^{commit}", revision);
    char *sha = *revision == '-' ? NULL : ask(WW_GIT("rev-parse", "--verify", "--quiet", peeled));

    free(peeled);
    if (sha && ww_is_full_hash(sha))
        return sha;
    free(sha);
    return NULL;
}

/* The text of a small file in the checkout's .git folder; "" if there is none. */
static char *read_git_file(const char *name)
{
    char *checkout = find_job_checkout();
    char *path = ww_format("%s/.git/%s", checkout ? checkout : ".", name);
    ww_buf bytes = {0};
    ww_err ignored;

    ww_file_read(path, PATH_MAX, &bytes, &ignored);
    char *text = ww_trimmed(ww_buf_text(&bytes), bytes.size);
    ww_buf_free(&bytes);
    free(path);
    free(checkout);
    return text;
}

char *ww_git_peek_at_head(void)
{
    char *head = read_git_file("HEAD");
    char *sha =
        ww_starts_with(head, "ref: ") ? read_git_file(head + strlen("ref: ")) : ww_strdup(head);

    free(head);
    if (ww_is_full_hash(sha))
        return sha;
    free(sha);
    return NULL;
}

char *ww_git_peek_at_branch(const char *sha)
{
    static const char start[] = "ref: refs/heads/";
    char *head = read_git_file("HEAD"), *tip = ww_git_peek_at_head();
    char *branch = ww_same_text(tip, sha) && ww_starts_with(head, start)
                       ? ww_utf8_repair(head + strlen(start))
                       : NULL;

    free(tip);
    free(head);
    return branch;
}

void ww_git_read_parents(const char *sha, ww_strings *parents)
{
    ww_strings lines = {0};

    ask_lines(WW_GIT("cat-file", "commit", sha), &lines);
    for (size_t i = 1; i < lines.count && ww_starts_with(lines.at[i], "parent "); i++)
        ww_strings_add(parents, lines.at[i] + strlen("parent "));
    ww_strings_free(&lines);
}

void ww_git_read_ancestors(const char *sha, ww_strings *ancestors)
{
    char *limit = ww_format("--max-count=%zu", WW_MAX_ANCESTORS - ancestors->count);
    ww_strings beyond = {0};

    ask_lines(WW_GIT("rev-list", "--first-parent", "--skip=1", limit, sha, "--"), ancestors);
    if (ancestors->count < WW_MAX_ANCESTORS)
        ww_git_read_parents(ancestors->count ? ancestors->at[ancestors->count - 1] : sha, &beyond);
    if (beyond.count)
        ww_strings_add(ancestors, beyond.at[0]);
    ww_strings_free(&beyond);
    free(limit);
}

#define GIT_LOG(...)                                                                               \
    WW_GIT("log", "--no-show-signature", "--encoding=UTF-8", "--format=%H %ct %s", __VA_ARGS__,    \
           "--")

/* From a line of GIT_LOG. */
static void take_time_and_subject(const char *line, ww_commit *commit)
{
    char *rest;

    commit->time = ww_timestamp_format(strtoll(line + strcspn(line, " "), &rest, 10));
    commit->subject = ww_trimmed(rest, strlen(rest));
}

void ww_git_read_time_and_subject(ww_commit *commit)
{
    char *line = ask(GIT_LOG("-1", commit->sha));

    if (line && *line)
        take_time_and_subject(line, commit);
    free(line);
}

void ww_git_read_first_parents(ww_git_log *log)
{
    ww_strings lines = {0}, beyond = {0};

    ask_lines(GIT_LOG("--first-parent", "HEAD"), &lines);
    for (size_t i = 0; i < lines.count; i++) {
        ww_commit *commit = WW_PUSH(log);

        commit->sha = ww_strndup(lines.at[i], strcspn(lines.at[i], " "));
        take_time_and_subject(lines.at[i], commit);
    }
    if (log->count)
        ww_git_read_parents(log->at[log->count - 1].sha, &beyond);
    if (beyond.count)
        WW_PUSH(log)->sha = ww_strdup(beyond.at[0]);
    ww_strings_free(&beyond);
    ww_strings_free(&lines);
}

int ww_git_read_dirty(bool *dirty, ww_err *err)
{
    ww_process git;
    int rc = run_git(WW_GIT("status", "--porcelain", "--untracked-files=no"), &git, err);
    const char *complaint = ww_buf_text(&git.err);

    *dirty = git.out.size > 0;
    if (!rc && git.status != 0 && git.status != COMMAND_NOT_FOUND &&
        !strstr(complaint, "not a git repository"))
        rc = WW_FAIL(err, "cannot read the checkout (--commit and --branch do without it): %.*s",
                     (int)git.err.size - 1, complaint);
    ww_process_free(&git);
    return rc;
}

/* What follows `folder` in the reference that the symbolic one points to. */
static char *follow(const char *symbolic, const char *folder)
{
    char *ref = ask(WW_GIT("symbolic-ref", "--quiet", symbolic));
    char *name = ref && ww_starts_with(ref, folder) ? ww_strdup(ref + strlen(folder)) : NULL;

    free(ref);
    return name;
}

char *ww_git_branch_holding(const char *sha)
{
    char *yes = ask(WW_GIT("merge-base", "--is-ancestor", sha, "HEAD"));
    char *branch = yes ? follow("HEAD", "refs/heads/") : NULL;

    free(yes);
    return branch;
}

char *ww_git_default_branch(void)
{
    char *name = follow("refs/remotes/origin/HEAD", "refs/remotes/origin/");
    ww_strings branches = {0};

    if (name)
        return name;
    ask_lines(WW_GIT("for-each-ref", "--count=2", "refs/heads", "refs/remotes"), &branches);
    char *fetched = branches.count == 1 ? ww_git_resolve("FETCH_HEAD") : NULL;
    if (branches.count == 1 && !fetched)
        name = follow("HEAD", "refs/heads/");
    free(fetched);
    ww_strings_free(&branches);
    return name;
}

/* The oldest commit of `line`, which lists the first parents of its first, that contains `sha`. */
static const char *find_landing(const char *sha, const ww_strings *line)
{
    ww_strings descendants = {0};
    size_t landing = 0;

    if (ww_strings_contain(line, sha))
        return sha;
    ask_lines(WW_GIT("rev-list", "--ancestry-path", line->at[0], "--not", sha, "--"), &descendants);
    while (landing + 1 < line->count && ww_strings_contain(&descendants, line->at[landing + 1]))
        landing++;
    ww_strings_free(&descendants);
    return line->at[landing];
}

void ww_git_read_accepts(const char *tip, const char *since, json_t **accepts)
{
    static const char search[] = "--grep=" WW_ACCEPT_KEY;
    char *without = since ? ww_format("^%s", since) : ww_strdup(tip);
    ww_strings found = {0}, line = {0};

    ask_lines(
        WW_GIT("rev-list", "--ignore-missing", "--max-count=100", "-i", search, tip, without, "--"),
        &found);
    if (found.count)
        ask_lines(WW_GIT("rev-list", "--ignore-missing", "--first-parent", tip, without, "--"),
                  &line);
    for (size_t i = 0; i < found.count && line.count; i++) {
        char *message = ask(WW_GIT("log", "--no-show-signature", "--encoding=UTF-8", "--format=%B",
                                   "-1", found.at[i], "--"));

        ww_accepts_add(accepts, find_landing(found.at[i], &line), message);
        free(message);
    }
    ww_strings_free(&line);
    ww_strings_free(&found);
    free(without);
}

char *ww_git_origin_url(void)
{
    return ask(WW_GIT("config", "--get", "remote.origin.url"));
}

char *ww_git_root(const char *sha)
{
    char *last = ask(WW_GIT("rev-list", "--first-parent", "--max-parents=0", sha, "--"));
    ww_strings hidden = {0};

    if (last)
        ww_git_read_parents(last, &hidden);
    char *root = last && ww_is_full_hash(last) && !hidden.count ? ww_strdup(last) : NULL;
    ww_strings_free(&hidden);
    free(last);
    return root;
}

char *ww_git_main_or_master(void)
{
    char *refs =
        ask(WW_GIT("for-each-ref", "--format=%(refname)", "refs/heads/main", "refs/heads/master",
                   "refs/remotes/origin/main", "refs/remotes/origin/master"));
    char *name = refs && *refs ? ww_strdup(strstr(refs, "/main") ? "main" : "master") : NULL;

    free(refs);
    return name;
}

/* Either of the local branch and the remote's may be behind the other, or missing. */
json_t *ww_git_branch_line(const char *branch)
{
    json_t *line = json_object();
    ww_strings shas = {0};

    if (!branch)
        return line;
    char *local = ww_format("refs/heads/%s", branch);
    char *remote = ww_format("refs/remotes/origin/%s", branch);
    ask_lines(WW_GIT("rev-list", "--first-parent", "--ignore-missing", local, remote, "--"), &shas);
    for (size_t i = 0; i < shas.count; i++)
        json_object_set_new(line, shas.at[i], json_true());
    ww_strings_free(&shas);
    free(remote);
    free(local);
    return line;
}

/* Given several tips, git finds the newest commit that `sha` shares with any of them. */
char *ww_git_merge_base(const char *sha, const char *branch)
{
    char *local = ww_format("refs/heads/%s", branch);
    char *remote = ww_format("refs/remotes/*/%s", branch);
    ww_strings command = {0};

    ww_strings_add(&command, "merge-base");
    ww_strings_add(&command, sha);
    ask_lines(WW_GIT("for-each-ref", "--format=%(objectname)", local, remote), &command);
    ww_strings_add(&command, NULL);
    char *base = ask((const char *const *)command.at);
    ww_strings_free(&command);
    free(remote);
    free(local);
    return base;
}

char *ww_git_last_merged(const char *sha)
{
    char *merge = ask(WW_GIT("rev-list", "--first-parent", "--merges", "-1", sha, "--"));
    ww_strings parents = {0};

    /* A clone of depth 1 shows no merge, although the commit itself may be one. */
    ww_git_read_parents(merge && *merge ? merge : sha, &parents);
    char *merged = parents.count > 1 ? ww_strdup(parents.at[1]) : NULL;
    ww_strings_free(&parents);
    free(merge);
    return merged;
}
