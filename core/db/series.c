#include "core/db/series.h"

#include <stdlib.h>
#include <string.h>

#include "core/db/queue.h"
#include "core/db/sql_json.h"

#define KEY_ARGS(key)                                                                              \
    ww_arg_int((key)->device), ww_arg_int((key)->state), ww_arg_text((key)->policy)
#define HAS_THE_KEY " device_id = ?1 AND state_id = ?2 AND policy = ?3"

/* For a row of series. The time is always better lower. */
#define CHOSEN_DIRECTION                                                                           \
    "coalesce((SELECT metric_direction.better FROM state CROSS JOIN metric_direction"              \
    " WHERE state.id = state_id AND metric <> 'time' AND" WW_SQL_SETTING_APPLIES                   \
        WW_SQL_NARROWEST_SETTING "), stated_better)"

int ww_db_direct_series(ww_db *db, int64_t id, ww_err *err)
{
    ww_ids changed = {0};
    int rc =
        ww_sql_ids(db,
                   "UPDATE series SET better = " CHOSEN_DIRECTION
                   " WHERE id BETWEEN ?1 AND ?2 AND better <> " CHOSEN_DIRECTION " RETURNING id",
                   WW_ARGS(ww_arg_int(id), ww_arg_int(id ? id : INT64_MAX)), &changed, err);

    for (size_t i = 0; i < changed.count && !rc; i++)
        rc = ww_sql_run(db, "REPLACE INTO analysis_queue VALUES (?, 0)",
                        WW_ARGS(ww_arg_int(changed.at[i])), err);
    free(changed.at);
    return rc || !changed.count ? rc : ww_db_request_analysis(db, err);
}

/* Failures that were stored before any value went to a series of times, for want of a metric. The
 * main metric takes that series over, so that the order of the imports does not matter. */
static int take_over_failures(ww_db *db, const ww_sql_arg *args, int64_t *id, ww_err *err)
{
    return ww_sql_int(db,
                      "UPDATE series SET (metric, unit, stated_better) = (?4, ?5, ?6)"
                      " WHERE" HAS_THE_KEY " AND metric = 'time' AND NOT EXISTS"
                      " (SELECT 1 FROM result WHERE series_id = series.id AND status = 'ok')"
                      " RETURNING id",
                      args, id, err);
}

static int create(ww_db *db, const ww_series_key *key, const ww_metric *metric, bool is_main,
                  int64_t *id, ww_err *err)
{
    const ww_sql_arg *args =
        WW_ARGS(KEY_ARGS(key), ww_arg_text(metric->name), ww_arg_text(metric->unit),
                ww_arg_text(ww_better_names[metric->better]));

    *id = 0;
    if (is_main && take_over_failures(db, args, id, err))
        return -1;
    if (!*id && ww_sql_int(db,
                           "INSERT INTO series (device_id, state_id, policy, metric, unit,"
                           " stated_better, better) VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?6)"
                           " RETURNING id",
                           args, id, err))
        return -1;
    return ww_db_direct_series(db, *id, err);
}

/* Neither a pull request, nor local work, nor an old file changes how main is judged. */
static int restate_direction(ww_db *db, int64_t id, int64_t run, ww_better better, ww_err *err)
{
    if (ww_sql_run(db,
                   "UPDATE series SET stated_better = ?3 WHERE id = ?1 AND ?2 = (SELECT id FROM run"
                   " WHERE id = ?2 OR id IN (SELECT run_id FROM result WHERE series_id = ?1)"
                   " ORDER BY dirty OR pull_request IS NOT NULL, started_at DESC, uid DESC)",
                   WW_ARGS(ww_arg_int(id), ww_arg_int(run), ww_arg_text(ww_better_names[better])),
                   err))
        return -1;
    return ww_db_direct_series(db, id, err);
}

typedef struct {
    ww_metric *metric;
    int64_t id;
    bool same_direction;
} lookup;

static int take_series(sqlite3_stmt *row, void *context, ww_err *err)
{
    lookup *found = context;
    ww_metric *metric = found->metric;
    double factor;

    found->id = sqlite3_column_int64(row, 0);
    found->same_direction = !strcmp(ww_column_text(row, 2), ww_better_names[metric->better]);
    if (!ww_unit_factor(metric->unit, ww_column_text(row, 1), &factor))
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "the metric '%.80s' is in '%s', which cannot be converted to the '%s' of "
                          "its other results; use that unit, or give the metric another name",
                          metric->name, metric->unit, ww_column_text(row, 1));
    ww_metric_scale(metric, factor);
    return 0;
}

int ww_db_intern_series(ww_db *db, const ww_series_key *key, ww_metric *metric, bool is_main,
                        int64_t *id, ww_err *err)
{
    lookup found = {metric};

    if (ww_sql_each(
            db, "SELECT id, unit, stated_better FROM series WHERE" HAS_THE_KEY " AND metric = ?4",
            WW_ARGS(KEY_ARGS(key), ww_arg_text(metric->name)), take_series, &found, err))
        return -1;
    if (!found.id)
        return create(db, key, metric, is_main, id, err);
    *id = found.id;
    return found.same_direction ? 0 : restate_direction(db, *id, key->run, metric->better, err);
}

int ww_db_intern_main_series(ww_db *db, const ww_series_key *key, int64_t *id, ww_err *err)
{
    const ww_metric time = {WW_TIME_METRIC, WW_TIME_UNIT, WW_BETTER_LOWER};

    if (ww_sql_int(db,
                   "SELECT id FROM series WHERE" HAS_THE_KEY
                   " ORDER BY metric <> 'time', better = 'none', id LIMIT 1",
                   WW_ARGS(KEY_ARGS(key)), id, err))
        return -1;
    return *id ? 0 : create(db, key, &time, false, id, err);
}
