/* The commits and runs, without their results: small enough to be read whole. */
#ifndef WW_SERVER_STORE_HISTORY_H
#define WW_SERVER_STORE_HISTORY_H

#include "core/db/db.h"

enum {
    WW_OFF_MAIN = -1
};

/* As in the table main_commit. */
typedef struct {
    int64_t position; /* or WW_OFF_MAIN */
    int64_t piece, depth;
} ww_main_place;

typedef struct {
    char *sha, *time, *subject;
    int64_t parent;
    ww_main_place main;
} ww_stored_commit;

/* As in the table main_run. */
typedef struct {
    int jumped, compared;
} ww_jump_count;

typedef struct {
    char *uid, *started_at, *branch, *pull_request, *default_branch;
    int64_t commit, parent, base, device;
    int card; /* equal for the runs of one card, and 0 where it is not named */
    /* Each of these is equal for runs that agree on it, and 0 where a run has none. */
    int labels, program, selection, driver;
    int64_t environment;
    int64_t started; /* started_at, in seconds */
    bool rerun;      /* it measured part of the run before it again */
    bool unfinished; /* its program ended early */
    ww_shard shard;
    bool dirty, excluded;
    bool on_main; /* as in the table main_run */
    ww_jump_count jumps;
} ww_stored_run;

/* Both arrays are indexed by id. Element 0 stands for none: it is zeroed and off main. */
typedef struct {
    ww_stored_commit *commits;
    ww_stored_run *runs;
    int64_t commit_count, run_count; /* including element 0 */
} ww_history;

/* The caller frees `history` either way. */
int ww_db_load_history(ww_db *db, ww_history *history, ww_err *err);
void ww_history_free(ww_history *history);

/* Whether main has two measured commits. It reads no history. */
int ww_db_has_main_trend(ww_db *db, bool *has, ww_err *err);

/* These write what the analysis has changed in a history. */
int ww_db_save_main_place(ww_db *db, int64_t commit, const ww_main_place *place, ww_err *err);
int ww_db_save_main_run(ww_db *db, int64_t id, const ww_stored_run *run, ww_err *err);

/* Counts the results of `run` that differ from all of main's at `commit` by more than the fraction
 * `least` and more than `spreads` times their samples' spread. */
int ww_db_count_jumps(ww_db *db, int64_t run, int64_t commit, double least, double spreads,
                      ww_jump_count *count, ww_err *err);

/* Whether any of main's runs at `commit` measured a series that `run` did. */
int ww_db_shares_series(ww_db *db, int64_t run, int64_t commit, bool *shares, ww_err *err);

/* Whether two runs have the same driver, toolkit and libraries. */
static inline bool ww_same_software(const ww_stored_run *a, const ww_stored_run *b)
{
    return a->driver == b->driver && a->environment == b->environment;
}

/* Whether two runs have the same device and labels, as those of one CI job do. */
static inline bool ww_same_job(const ww_stored_run *a, const ww_stored_run *b)
{
    return a->device == b->device && a->labels == b->labels;
}

/* Of the run's commit. */
static inline int64_t ww_run_position(const ww_history *history, int64_t run)
{
    return history->commits[history->runs[run].commit].main.position;
}

#endif
