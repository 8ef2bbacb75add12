/* What is being measured, according to the checkout around the working directory and the CI. */
#ifndef WW_CORE_RUN_GIT_H
#define WW_CORE_RUN_GIT_H

#include "core/run/run.h"

/* Fills the zeroed `commit` for a run that starts now (docs/reference/run-document.md).
 *
 * Without `revision` it describes HEAD. Where git cannot name HEAD, it takes the CI job's commit,
 * and outside CI the commit "unknown", as dirty. With `revision` the caller vouches for what was
 * built, so the commit is clean; a name that git does not know is recorded as written. Either way
 * the CI adds the branch and the pull request only if it speaks of the same commit. `branch`,
 * unless NULL, overrides the branch.
 *
 * It fails, and leaves `commit` zeroed, rather than record a wrong commit: where git refuses the
 * checkout and no CI names the commit, where the CI names two, and for a name that is no commit's.
 */
int ww_git_describe(const char *revision, const char *branch, ww_commit *commit, ww_err *err);

/* Fills the zeroed `commit` with the time, subject and ancestors of a full hash. */
void ww_git_describe_commit(const char *sha, ww_commit *commit);

/* Adds the merge base with the branch `target`, or NULL, to a commit that has its ancestors. */
void ww_git_describe_base(const char *target, ww_commit *commit);

/* The full hash of a commit, for the caller to free; NULL where git does not know the revision. */
char *ww_git_resolve(const char *revision);

/* Runs git with the arguments, which end with NULL, and appends what it prints to `lines` unless
 * that is NULL. Fails with git's own message. */
int ww_git_lines(const char *const *arguments, ww_strings *lines, ww_err *err);
#define WW_GIT(...) ((const char *const[]){__VA_ARGS__, NULL})

/* The first-parent history of HEAD, newest first, read with one call of git. */
typedef struct {
    ww_commit *at; /* with their sha, time and subject; beyond a shallow clone, only the sha */
    size_t count;
    char *repository, *root; /* as in ww_commit */
    json_t *accepts;         /* likewise, for the whole log */
    char *branch;            /* the one checked out, if any */
    char *default_branch;    /* the repository's, if git or the CI names it */
    char *trunk;             /* that branch, or else main or master if the clone has one */
    json_t *trunk_line;      /* the set of the hashes on the trunk's first-parent line */
} ww_git_log;

/* Empty outside a checkout. Fails where git refuses to read the checkout. */
int ww_git_log_read(ww_git_log *log, ww_err *err);
void ww_git_log_free(ww_git_log *log);

#endif
