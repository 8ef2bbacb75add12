/* Keeps the stored changes in step with the stored results. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_ANALYSE_H
#define WW_SERVER_JUDGE_ANALYSIS_ANALYSE_H

#include "server/judge/analysis/windows.h"

/* Works off the queue, all or nothing; call it before reading changes or the main trend. With
 * nothing pending it costs one query and writes nothing. */
int ww_analyse(ww_db *db, ww_err *err);

/* Begins a transaction that reads the database with nothing pending. */
int ww_begin_analysed_read(ww_db *db, ww_err *err);

/* Ends that transaction and passes on what was read, which is NULL after a failure. */
json_t *ww_end_read(ww_db *db, json_t *read, ww_err *err);

/* The number of series that the detector reckons with. It is rounded up, since every series must be
 * judged again when it changes. */
int64_t ww_series_bound(int64_t series_count);

/* Puts changes on main in order, oldest first. */
void ww_sort_changes(const ww_history *history, ww_changes *changes);

/* The analysis of one series, which a report can repeat for an earlier commit. */
typedef struct {
    ww_trend trend;
    ww_checkpoint checkpoint;
    ww_window window;
    ww_changes stored, current;
    ww_series_flakiness flakiness;
} ww_study;

/* Loads the trend as ww_trend_resume does, and `stored`. The caller frees the zeroed `study` either
 * way. */
int ww_study_series(ww_db *db, ww_selection *selection, int64_t series, int64_t since,
                    ww_study *study, ww_err *err);

/* Sets `current`, with ids, and `flakiness`, and moves on to the last window. It writes nothing. */
int ww_study_changes(ww_db *db, ww_study *study, ww_err *err);

void ww_study_free(ww_study *study);

#endif
