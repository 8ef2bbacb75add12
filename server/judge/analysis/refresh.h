/* The first half of an analysis: what new runs and settings mean for the main trend. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_REFRESH_H
#define WW_SERVER_JUDGE_ANALYSIS_REFRESH_H

#include "server/store/history.h"

/* Brings main's commits and runs up to date, in `history` and in the store, and queues each series
 * that is affected from the position at which it is. Call it within a write transaction. */
int ww_refresh_main(ww_db *db, ww_history *history, ww_err *err);

#endif
