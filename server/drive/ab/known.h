/* A change that the history has shown, and that two builds are tried for. */
#ifndef WW_SERVER_DRIVE_AB_KNOWN_H
#define WW_SERVER_DRIVE_AB_KNOWN_H

#include "core/base/json.h"
#include "core/run/run.h"
#include "server/judge/analysis/scale.h"

/* Fails unless two builds can differ by it: it is a step or a failure. */
int ww_known_change_check(const json_t *change, ww_err *err);

/* The one step or failure in a file as `warpwatch changes --json` prints it. */
json_t *ww_known_change_read(const char *path, ww_err *err);

/* How many of the change's axes a series has, or -1 if it is not that of the change. The rest may
 * be labels, which the job added and the benchmark does not know. Any device will do. */
int ww_known_change_match(const json_t *change, const json_t *series);

/* Makes a scale hold the step's values. Call it before asking for any level. */
void ww_known_step_widen(const json_t *change, ww_scale *scale);

/* As a difference of levels on that scale. */
double ww_known_step_size(const json_t *change, const ww_scale *scale);

/* Gives results the names that a history with these renames has for them. Accepts NULL. */
void ww_rename_results(const json_t *renames, ww_runs *runs);

/* Gives the step's metric its direction, which may stem from a setting of the history. Accepts
 * NULL. */
void ww_known_step_direct(const json_t *change, ww_runs *runs);

#endif
