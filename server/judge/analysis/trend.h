/* A series' results along a chosen line of commits, with the reruns of each commit together. */
#ifndef WW_SERVER_JUDGE_ANALYSIS_TREND_H
#define WW_SERVER_JUDGE_ANALYSIS_TREND_H

#include "server/judge/analysis/scale.h"
#include "server/judge/detect/detect.h"
#include "server/store/history.h"

enum {
    WW_UNSELECTED = -1
};

/* The runs that trends are made of, and their order. */
typedef struct {
    const ww_history *history;
    int64_t *places; /* by run id; equal for the runs of one commit; WW_UNSELECTED for the rest */
    /* By run id: a run at the next place at which that run's suite was measured whole, or 0. While
     * it is NULL, trends have no gaps, and a skipped result counts for nothing. */
    int64_t *next_whole;
    size_t series_count;
    struct {
        int64_t from, first_run, last_run;
    } range; /* the ids that the last load had to read, since most series need the same */
} ww_selection;

/* Main's runs up to the position `last`, placed at their positions. The caller may place more
 * before the first load. */
ww_selection ww_select_main(const ww_history *history, int64_t last, size_t series_count);
void ww_selection_free(ww_selection *selection);

typedef struct {
    int64_t place;
    /* The results that count, oldest first: the worst failure, or else the newest result and the
     * reruns of its code. A gap has one skipped result, which may stand for one that is absent. */
    const ww_measurement *results;
    size_t count;
    bool follows_other_metric; /* a gap that is no change, since its whole result failed or went */
} ww_trend_commit;

typedef struct {
    const ww_selection *selection;
    int64_t series;
    ww_better better; /* with none, only its failures are changes */
    bool is_time;
    ww_sensitivity sensitivity;
    struct {
        ww_trend_commit *at;
        size_t count;
    } commits;
    ww_measurements measurements;
    ww_measurement *absences; /* the results of the gaps that have none of their own */
    ww_measurements rivals;   /* the ok results of the candidates that may outpace it, in order */
} ww_trend;

/* Loads the commits from the place `from` on. The caller frees the zeroed `trend` either way. */
int ww_trend_load(ww_db *db, ww_selection *selection, int64_t series, int64_t from, ww_trend *trend,
                  ww_err *err);
void ww_trend_free(ww_trend *trend);

/* Replaces the project's floor by a fraction of the value, unless that is NAN. */
void ww_trend_set_floor(ww_trend *trend, double fraction);

/* The index of the first commit at or after `place`, which may be the number of commits. */
size_t ww_trend_find(const ww_trend *trend, int64_t place);

/* The fastest candidate beside a result: in its run, or else at its commit. NULL if there is none.
 */
const ww_measurement *ww_trend_rival(const ww_trend *trend, const ww_measurement *result);

/* On main, of the run's commit. */
static inline int64_t ww_trend_position(const ww_trend *trend, int64_t run)
{
    return ww_run_position(trend->selection->history, run);
}

static inline const ww_measurement *ww_trend_newest(const ww_trend *trend, size_t commit)
{
    return &trend->commits.at[commit].results[trend->commits.at[commit].count - 1];
}

static inline bool ww_trend_is_gap(const ww_trend *trend, size_t commit)
{
    return ww_trend_newest(trend, commit)->status == WW_STATUS_SKIPPED;
}

static inline bool ww_trend_is_ok(const ww_trend *trend, size_t commit)
{
    return ww_trend_newest(trend, commit)->status == WW_STATUS_OK;
}

#endif
