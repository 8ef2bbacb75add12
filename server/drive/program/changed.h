/* --changed-only: from the kernels of every state to the states that are worth timing. */
#ifndef WW_SERVER_DRIVE_PROGRAM_CHANGED_H
#define WW_SERVER_DRIVE_PROGRAM_CHANGED_H

#include "core/run/run.h"

/* `untimed` is from ww_program_kernels, and `report` is a verdict on it. Returns the results that
 * the report does not list as unchanged, as the series of a selection. NULL stands for all. */
json_t *ww_changed_series(const ww_runs *untimed, const json_t *report);

/* Leaves in `untimed` the results that the report lists as unchanged and that `timed` lacks. */
void ww_keep_unchanged(ww_runs *untimed, const json_t *report, const ww_runs *timed);

#endif
