/* Finds the commit that made a known change, among those between its two measurements. */
#ifndef WW_SERVER_DRIVE_AB_BISECT_H
#define WW_SERVER_DRIVE_AB_BISECT_H

#include "server/drive/ab/worktrees.h"

/* The plan's question has the change. Appends "HASH SUBJECT" for each commit that may have made it:
 * for one, unless commits beside it could not be built or judged. */
int ww_bisect(ww_worktrees *trees, ww_strings *suspects, ww_err *err);

#endif
