/* A long trend is examined in overlapping windows, so that a new commit costs the same however long
 * the history is. The windows depend on the trend alone: resuming from a checkpoint gives what
 * starting over would. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_WINDOWS_H
#define WW_SERVER_JUDGE_ANALYSIS_WINDOWS_H

#include "core/db/queue.h"
#include "server/judge/analysis/examine.h"
#include "server/store/flaky.h"

/* Indexes into a trend's commits. */
typedef struct {
    size_t start;    /* of the window */
    size_t boundary; /* its changes begin here; earlier ones belong to the windows before */
} ww_window;

/* Loads a main trend from the series' checkpoint if nothing before the position `since` matters to
 * it, and else whole. Sets `checkpoint` to the one that was used, and `window` to the first. */
int ww_trend_resume(ww_db *db, ww_selection *selection, int64_t series, int64_t since,
                    ww_trend *trend, ww_checkpoint *checkpoint, ww_window *window, ww_err *err);

/* Examines every window from `window` on but the last, leaving `window` at the last. `changes`
 * holds those before the boundary, in order, before and after. */
void ww_settle_windows(const ww_trend *trend, ww_window *window, ww_checkpoint *checkpoint,
                       ww_changes *changes);

/* Adds the changes of the last window, and marks all that have ended. Returns how flaky the series
 * is within that window. */
ww_series_flakiness ww_finish_windows(const ww_trend *trend, ww_window window, ww_changes *changes);

/* Where a window that ends before commit `end` starts, when there are no windows before it. */
size_t ww_window_before(const ww_trend *trend, size_t end);

#endif
