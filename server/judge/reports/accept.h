/* Warpwatch-Accept lines in the report on a branch. */
#ifndef WW_SERVER_JUDGE_REPORTS_ACCEPT_H
#define WW_SERVER_JUDGE_REPORTS_ACCEPT_H

#include "core/base/json.h"

/* Marks an open change of a report as acknowledged if one of the lines covers it. `lines` is as
 * ww_db_list_acceptances gives it, and `plain_name` is the benchmark without its program. */
void ww_apply_acceptances(const json_t *lines, json_t *change, const char *plain_name);

/* An array of the lines, without a reason, that would accept the steps which fail a report. */
json_t *ww_suggest_acceptances(const json_t *report);

#endif
