/* Facts about the checkout that holds the working directory. */
#ifndef WW_CORE_GIT_H
#define WW_CORE_GIT_H

#include "core/run.h"

/* Fills the zeroed `commit` for a run that starts now.
 *
 * Without `revision` it describes HEAD, with the branch and pull request from git or the CI's
 * variables; outside a checkout that is the commit "unknown", as dirty. With `revision` the caller
 * vouches for what was built, so the commit is clean: it has git's facts where git knows the
 * revision, and is otherwise recorded as written. `branch`, unless NULL, overrides the branch.
 *
 * Fails only where there is a checkout that git refuses to read, with git's own message. */
int ww_git_describe(const char *revision, const char *branch, ww_commit *commit, ww_err *err);

/* The full hash of a commit, for the caller to free; NULL where git does not know the revision. */
char *ww_git_resolve(const char *revision);

#endif
