/* Which commits are the main branch's, and in what order. It depends on the stored runs alone, not
 * on the order in which they arrived. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_MAIN_LINE_H
#define WW_SERVER_JUDGE_ANALYSIS_MAIN_LINE_H

#include "server/store/history.h"

/* The place of every commit, indexed by id, for the caller to free. Without a `main_branch` it is
 * the repository's default branch, or else "main", or else "master". */
ww_main_place *ww_order_main(const ww_history *history, const char *main_branch);

/* The runs that were measured as main's, but whose commits are no longer on its line, as after a
 * force-push. The caller frees the list. */
ww_ids ww_find_dropped_runs(const ww_history *history, const char *main_branch);

/* Whether the run counts for the main trend if its commit is main's. */
bool ww_run_may_join_main(const ww_stored_run *run);

typedef struct {
    int64_t commit;   /* 0 if no known ancestor is main's */
    int64_t distance; /* in commits */
} ww_fork_point;

/* The nearest of `commit` and its first-parent ancestors that is main's. */
ww_fork_point ww_find_fork_point(const ww_history *history, int64_t commit);

/* What a run off main is judged against: its merge base with main or, for a pull request to another
 * branch, that branch's nearest measured commit. 0 if the ancestry shows neither. */
int64_t ww_find_base(const ww_history *history, const ww_stored_run *run);

/* How many commits lead from one main commit to a later one; -1 where ancestry does not tell. */
int64_t ww_commits_between(const ww_history *history, int64_t older, int64_t newer);

#endif
