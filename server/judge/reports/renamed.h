/* Notices that one name has vanished as another appeared. */
#ifndef WW_SERVER_JUDGE_REPORTS_RENAMED_H
#define WW_SERVER_JUDGE_REPORTS_RENAMED_H

#include "core/base/json.h"

/* An array of the `warpwatch rename` commands that would join the series which a report misses to
 * those which are new in it. */
json_t *ww_suggest_renames(const json_t *report);

#endif
