/* When a change ends. An open regression fails every check, so it must end when its cause does. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_FIXES_H
#define WW_SERVER_JUDGE_ANALYSIS_FIXES_H

#include "server/judge/analysis/trend.h"
#include "server/store/changes.h"

/* Sets `fixed_run` of each step to where its series was back. If the series is gone, whatever is
 * left lapses there. The steps of each statistic are in order. */
void ww_mark_ended_changes(const ww_trend *trend, ww_changes *changes);

#endif
