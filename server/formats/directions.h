/* What --better does to the metrics of a file, and what the user is told without it. */
#ifndef WW_SERVER_FORMATS_DIRECTIONS_H
#define WW_SERVER_FORMATS_DIRECTIONS_H

#include "core/run/run.h"

/* Each text is a direction such as "lower", for the metrics that have none, or PATTERN=DIRECTION.
 * With no run, it only checks them. */
int ww_direct_metrics(const ww_strings *texts, ww_runs *runs, ww_err *err);

/* The first result that is ok but has nothing to judge, or NULL. */
const ww_result *ww_find_unjudged(const ww_runs *runs);

#endif
