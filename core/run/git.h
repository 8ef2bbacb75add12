/* Facts about the checkout that holds the working directory. */
#ifndef WW_CORE_RUN_GIT_H
#define WW_CORE_RUN_GIT_H

#include "core/run/run.h"

/* Fills the zeroed `commit` for a run that starts now.
 *
 * Without `revision` it describes HEAD, with the branch and pull request from git or the CI's
 * variables; outside a checkout that is the commit "unknown", as dirty. With `revision` the caller
 * vouches for what was built, so the commit is clean: it has git's facts where git knows the
 * revision, and is otherwise recorded as written. `branch`, unless NULL, overrides the branch.
 *
 * Fails only where there is a checkout that git refuses to read, with git's own message. */
int ww_git_describe(const char *revision, const char *branch, ww_commit *commit, ww_err *err);

/* Fills the zeroed `commit` with what git knows of a full hash, which is no branch. */
void ww_git_describe_commit(const char *sha, ww_commit *commit);

/* The full hash of a commit, for the caller to free; NULL where git does not know the revision. */
char *ww_git_resolve(const char *revision);

/* The branch that the clone takes for the project's main one. */
typedef struct {
    char *name;      /* NULL if there is none */
    json_t *commits; /* the set of the hashes on its first-parent line */
} ww_git_trunk;

/* The first-parent history of HEAD, newest first: many commits for the price of one. */
typedef struct {
    ww_commit *at; /* with their sha, time and subject; beyond a shallow clone, only the sha */
    size_t count;
    char *branch; /* the one checked out, if any */
    ww_git_trunk trunk;
} ww_git_log;

/* Empty outside a checkout. Fails as ww_git_describe does. */
int ww_git_log_read(ww_git_log *log, ww_err *err);
void ww_git_log_free(ww_git_log *log);

#endif
