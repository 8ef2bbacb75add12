/* Which commits are the main branch's, and in what order. It depends on the stored runs alone, not
 * on the order in which they arrived. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_MAIN_LINE_H
#define WW_SERVER_JUDGE_ANALYSIS_MAIN_LINE_H

#include "server/store/history.h"

/* The place of every commit, indexed by id, for the caller to free. Without a `main_branch` it is
 * "main", and else "master". */
ww_main_place *ww_order_main(const ww_history *history, const char *main_branch);

/* Whether the run counts for the main trend if its commit is main's. */
bool ww_run_may_join_main(const ww_stored_run *run);

typedef struct {
    int64_t commit;   /* 0 if no known ancestor is main's */
    int64_t distance; /* in commits */
} ww_merge_base;

/* The nearest of `commit` and its ancestors that is main's. */
ww_merge_base ww_find_merge_base(const ww_history *history, int64_t commit);

/* How many commits lead from one main commit to a later one; -1 where ancestry does not tell. */
int64_t ww_commits_between(const ww_history *history, int64_t older, int64_t newer);

#endif
