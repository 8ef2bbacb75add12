/* Questions to git, for git.c. Where git is missing, refuses the checkout or lacks a commit, the
 * answer is NULL or empty. The caller frees what is returned. */
#ifndef WW_CORE_RUN_GIT_ASK_H
#define WW_CORE_RUN_GIT_ASK_H

#include "core/run/git.h"

/* The hash of HEAD in a fresh clone, read from its files where git is missing or refuses. */
char *ww_git_peek_at_head(void);

/* Likewise the checked-out branch, if `sha` is its tip. */
char *ww_git_peek_at_branch(const char *sha);

/* From the commit object, which names them even where a shallow clone hides them. */
void ww_git_read_parents(const char *sha, ww_strings *parents);

/* Appends the first-parent chain above `sha`, until the list has WW_MAX_ANCESTORS. */
void ww_git_read_ancestors(const char *sha, ww_strings *ancestors);

void ww_git_read_time_and_subject(ww_commit *commit);

/* Fills the commits of `log`. */
void ww_git_read_first_parents(ww_git_log *log);

/* Fails with git's message where git refuses to read the checkout. Being outside a checkout, or
 * having no git, is no failure. */
int ww_git_read_dirty(bool *dirty, ww_err *err);

/* The checked-out branch, if `sha` is part of it. */
char *ww_git_branch_holding(const char *sha);

/* The branch that origin/HEAD names, or the only branch of a repository that never fetched. */
char *ww_git_default_branch(void);

/* Adds the Warpwatch-Accept lines of the commits that `tip` has and `since`, unless NULL, lacks.
 * Each goes under the commit of the first-parent line of `tip` that brought it in. */
void ww_git_read_accepts(const char *tip, const char *since, json_t **accepts);

char *ww_git_origin_url(void);

/* The end of the first-parent line of `sha`; NULL where a shallow clone hides it. */
char *ww_git_root(const char *sha);

/* "main" or "master", if the clone has such a branch. */
char *ww_git_main_or_master(void);

/* The set of the hashes on a branch's first-parent line, here or on origin. Accepts NULL. */
json_t *ww_git_branch_line(const char *branch);

/* The best common ancestor of `sha` and a branch, here or on any remote. */
char *ww_git_merge_base(const char *sha, const char *branch);

/* The second parent of the newest merge that the clone shows on the first-parent line of `sha`. */
char *ww_git_last_merged(const char *sha);

#endif
