/* The Warpwatch-Accept lines that a failing report on a branch suggests. */
#ifndef WW_SERVER_JUDGE_REPORTS_ACCEPT_H
#define WW_SERVER_JUDGE_REPORTS_ACCEPT_H

#include "core/base/json.h"

/* An array of the lines, without a reason, that would accept the steps which fail a report. */
json_t *ww_suggest_acceptances(const json_t *report);

#endif
