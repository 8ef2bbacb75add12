/* What differs between the two results on either side of a change, and what gets the blame. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_CAUSE_H
#define WW_SERVER_JUDGE_ANALYSIS_CAUSE_H

#include "server/store/changes.h"

/* {cause, policy_diff, kernel_diff, work_diff, environment_diff}. For `kernel_diff` see
 * judge/kernels/diff.h; the others map each field's path to {old, new}. */
json_t *ww_find_cause(ww_db *db, int64_t series, const ww_change *change, ww_err *err);

/* Sets `change->cause`. */
int ww_note_cause(ww_db *db, int64_t series, ww_change *change, ww_err *err);

/* As ww_find_cause, for two results as ww_db_describe_result gives them. */
json_t *ww_compare_results(json_t *old, json_t *new, bool new_card);

/* Whether two such results are known to run the same kernels on the same work. */
bool ww_does_the_same(json_t *old, json_t *new);

#endif
