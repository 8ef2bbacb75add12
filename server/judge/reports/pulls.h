/* The stored pull requests, with their verdicts. */
#ifndef WW_SERVER_JUDGE_REPORTS_PULLS_H
#define WW_SERVER_JUDGE_REPORTS_PULLS_H

#include "server/store/run_list.h"

/* The outcome of one that cannot be judged, as for want of a shard. */
#define WW_OUTCOME_INCOMPLETE "incomplete"

/* As ww_db_list_pull_requests. With `judge`, each entry also has a "verdict": {outcome,
 * regression_count, words}, by its last stored run. That takes as long as a check of each. */
json_t *ww_list_pull_requests(ww_db *db, const char *name, ww_page page, bool judge, ww_err *err);

#endif
