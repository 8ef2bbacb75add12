/* Runs the detector over a stretch of a trend, and says what it finds as changes. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_EXAMINE_H
#define WW_SERVER_JUDGE_ANALYSIS_EXAMINE_H

#include "server/judge/analysis/trend.h"
#include "server/store/changes.h"

/* Appends the changes, without ids, within the trend's commits first..end-1. Those of one kind come
 * in order. It does not say which steps are fixed. */
ww_flakiness ww_examine(const ww_trend *trend, size_t first, size_t end, ww_changes *found);

/* Compares the level that the commits first..split-1 end at with the one that the rest end at. Each
 * part has an ok commit. `step` describes the difference, whatever the verdict. */
ww_verdict ww_examine_ends(const ww_trend *trend, size_t first, size_t split, ww_change *step);

/* The failure or the gap at `commit`. `previous` is the series' result before it, or NULL. */
ww_change ww_untimed_at(const ww_trend *trend, const ww_measurement *previous, size_t commit);

/* Whether ww_examine_ends would confirm the difference if it did not know how the samples spread.
 */
bool ww_levels_alone_confirm(const ww_trend *trend, size_t first, size_t split);

/* As ww_noise_is_known, for the commits from `first` on. */
bool ww_trend_shows_noise(const ww_trend *trend, size_t first);

#endif
