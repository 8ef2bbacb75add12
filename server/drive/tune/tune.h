/* The work of `warpwatch tune` (docs/tuning.md): searches the compile-time parameters of a user's
 * program, and confirms the best against its baseline. */
#ifndef WW_SERVER_DRIVE_TUNE_TUNE_H
#define WW_SERVER_DRIVE_TUNE_TUNE_H

#include "server/drive/tune/plan.h"

/* Returns the report. After a signal such as Ctrl-C it keeps the progress, and does not return. */
json_t *ww_tune_program(ww_tune_plan *plan, ww_err *err);

#endif
