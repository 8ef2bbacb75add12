/* The cooperative algorithms for a team of your own threads (docs/reference/cooperative.md). */
#ifndef WARPWATCH_TEAM_H
#define WARPWATCH_TEAM_H

#include <warpwatch/cooperative.h>

WW_BEGIN_API

/* The barrier and the scratch memory of a team. It starts no threads. */
typedef struct ww_team ww_team;

/* For up to 4,096 ranks, which may bring up to this many items each to a call. */
ww_team *ww_team_create(int ranks, int most_items_per_rank, ww_err *err);

/* Accepts NULL. No rank may be in a call. */
void ww_team_free(ww_team *team);

/* Every rank calls this from a thread of its own, with the same task and policy, and may call it
 * again at once. A receiver's `out` has ww_coop_output_bytes; that of another rank is not touched,
 * and may be NULL. A task or policy that is refused fails on all ranks, before any of them waits.
 */
int ww_team_call(ww_team *team, int rank, const ww_coop_task *task, const ww_result_policy *policy,
                 const void *items, void *out, ww_err *err);

WW_END_API
#endif
