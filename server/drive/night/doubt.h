/* Which program can measure again each series that a report has in doubt. */
#ifndef WW_SERVER_DRIVE_NIGHT_DOUBT_H
#define WW_SERVER_DRIVE_NIGHT_DOUBT_H

#include "server/drive/night/suite.h"

/* For each program an array of its series, named as the program names them. `runs` are this job's,
 * and a series of a benchmark that none of them has is left out. The array is empty if nothing is
 * in doubt. */
json_t *ww_share_out_doubts(const json_t *report, const json_t *renames, const ww_suite *suite,
                            const ww_runs *runs);

#endif
