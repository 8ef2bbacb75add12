/* The work that waits for the analysis, and where it resumes (schema.sql). */
#ifndef WW_CORE_DB_QUEUE_H
#define WW_CORE_DB_QUEUE_H

#include "core/db/db.h"

typedef struct {
    bool pending;
    int64_t series_bound, version;
} ww_analysis_state;

int ww_db_load_analysis_state(ww_db *db, ww_analysis_state *state, ww_err *err);

/* How many series of the main trend can be judged. */
int ww_db_count_main_series(ww_db *db, int64_t *count, ww_err *err);

/* Has everything analysed again, including what was counted for each run. */
int ww_db_forget_analysis(ww_db *db, ww_err *err);

/* Marks the analysis as pending. It finds out for itself which runs have joined or left main. */
int ww_db_request_analysis(ww_db *db, ww_err *err);

/* Queues the run's series for analysis from the position `since` on. */
int ww_db_queue_run(ww_db *db, int64_t run, int64_t since, ww_err *err);

/* Queues the whole history of every benchmark that matches the GLOB pattern. */
int ww_db_queue_benchmarks(ww_db *db, const char *pattern, ww_err *err);

typedef struct {
    int64_t series, since;
} ww_queued;

typedef struct {
    ww_queued *at;
    size_t count;
} ww_queue;

/* Appends the series whose main trend is affected. Each brings along the default policy's series of
 * its state, since it may now outpace that. This empties the queue and saves the state `done`, so
 * call it within the transaction that does the analysis. */
int ww_db_take_queue(ww_db *db, const ww_analysis_state *done, ww_queue *queue, ww_err *err);

/* Commits, as in the table checkpoint; all 0 for none. */
typedef struct {
    int64_t start, boundary, settled;
} ww_checkpoint;

int ww_db_load_checkpoint(ww_db *db, int64_t series, ww_checkpoint *checkpoint, ww_err *err);
int ww_db_save_checkpoint(ww_db *db, int64_t series, const ww_checkpoint *checkpoint, ww_err *err);

#endif
