#include "server/store/history.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/sql_json.h"

static int take_commit(sqlite3_stmt *row, void *history, ww_err *err)
{
    (void)err;
    ((ww_history *)history)->commits[sqlite3_column_int64(row, 0)] = (ww_stored_commit){
        .sha = ww_strdup(ww_column_text(row, 1)),
        .time = ww_strdup(ww_column_text(row, 2)),
        .subject = ww_strdup(ww_column_text(row, 3)),
        .parent = sqlite3_column_int64(row, 4),
        .main = {sqlite3_column_int64(row, 5), sqlite3_column_int64(row, 6),
                 sqlite3_column_int64(row, 7)},
    };
    return 0;
}

typedef struct {
    ww_history *history;
    json_t *numbers; /* the number that stands for each text so far */
} run_reader;

static int number_of(run_reader *reader, sqlite3_stmt *row, int column)
{
    const char *text = ww_column_text(row, column);

    if (!text)
        return 0;
    if (!json_object_get(reader->numbers, text))
        json_object_set_new(reader->numbers, text,
                            json_integer((json_int_t)json_object_size(reader->numbers) + 1));
    return (int)ww_json_int(reader->numbers, text);
}

static int take_run(sqlite3_stmt *row, void *context, ww_err *err)
{
    run_reader *reader = context;

    (void)err;
    reader->history->runs[sqlite3_column_int64(row, 0)] = (ww_stored_run){
        .uid = ww_strdup(ww_column_text(row, 1)),
        .started_at = ww_strdup(ww_column_text(row, 2)),
        .started = sqlite3_column_int64(row, 3),
        .branch = ww_strdup(ww_column_text(row, 4)),
        .pull_request = ww_strdup(ww_column_text(row, 5)),
        .default_branch = ww_strdup(ww_column_text(row, 6)),
        .commit = sqlite3_column_int64(row, 7),
        .parent = sqlite3_column_int64(row, 8),
        .base = sqlite3_column_int64(row, 9),
        .device = sqlite3_column_int64(row, 10),
        .card = number_of(reader, row, 11),
        .driver = number_of(reader, row, 12),
        .environment = sqlite3_column_int64(row, 13),
        .labels = number_of(reader, row, 14),
        .program = number_of(reader, row, 15),
        .selection = number_of(reader, row, 16),
        .rerun = sqlite3_column_int(row, 17),
        .unfinished = sqlite3_column_int(row, 18),
        .shard = {sqlite3_column_int(row, 19), sqlite3_column_int(row, 20),
                  ww_strdup(ww_column_text(row, 21)), sqlite3_column_int(row, 22)},
        .dirty = sqlite3_column_int(row, 23),
        .excluded = sqlite3_column_int(row, 24),
        .on_main = sqlite3_column_type(row, 25) != SQLITE_NULL,
        .jumps = {sqlite3_column_int(row, 25), sqlite3_column_int(row, 26)},
    };
    return 0;
}

/* A run names the axes that are its labels, and any of its results has their values. */
#define RUN_LABELS                                                                                 \
    "iif(instr(extra, 'labels\":[\"'), (SELECT json_group_object(key, value) FROM json_each(("     \
    "  SELECT axes FROM result JOIN series ON series.id = series_id"                               \
    "  JOIN state ON state.id = state_id WHERE result.run_id = run.id LIMIT 1))"                   \
    " WHERE key IN (SELECT value FROM json_each(run.extra, '$.source.labels')"                     \
    "  UNION SELECT value FROM json_each(run.extra, '$.source.added_labels'))), NULL)"

static int load_runs(ww_db *db, ww_history *history, ww_err *err)
{
    run_reader reader = {history, json_object()};
    int rc = ww_sql_each(
        db,
        "SELECT id, uid, started_at, strftime('%s', started_at), branch, pull_request,"
        " default_branch, commit_id, parent_id, base_id, device_id, card, driver, environment_id,"
        " " RUN_LABELS ", program,"
        " iif(id <= (SELECT last_old_run FROM analysis), 'run ' || uid,"
        "  json_extract(extra, '$.source.selection')),"
        " json_extract(extra, '$.source.rerun') IS 1,"
        " json_extract(extra, '$.source.unfinished') IS 1,"
        " shard_index, shard_count, shard_suite, shard_unfinished,"
        " dirty, id IN (SELECT run_id FROM excluded_run), jumps, compared"
        " FROM run LEFT JOIN main_run ON run_id = id",
        NULL, take_run, &reader, err);

    json_decref(reader.numbers);
    return rc;
}

static int load(ww_db *db, ww_history *history, ww_err *err)
{
    int64_t last_commit, last_run;

    if (ww_sql_int(db, "SELECT max(id) FROM git_commit", NULL, &last_commit, err) ||
        ww_sql_int(db, "SELECT max(id) FROM run", NULL, &last_run, err))
        return -1;
    history->commit_count = last_commit + 1;
    history->run_count = last_run + 1;
    history->commits = ww_alloc((size_t)history->commit_count, sizeof *history->commits);
    history->runs = ww_alloc((size_t)history->run_count, sizeof *history->runs);
    history->commits[0].main.position = WW_OFF_MAIN;
    if (ww_sql_each(db,
                    "SELECT id, sha, time, subject, parent_id, coalesce(position, ?), piece, depth"
                    " FROM git_commit LEFT JOIN main_commit ON commit_id = id",
                    WW_ARGS(ww_arg_int(WW_OFF_MAIN)), take_commit, history, err))
        return -1;
    return load_runs(db, history, err);
}

int ww_db_load_history(ww_db *db, ww_history *history, ww_err *err)
{
    if (ww_db_begin_read(db, err))
        return -1;
    return ww_db_end(db, load(db, history, err), err);
}

void ww_history_free(ww_history *history)
{
    for (int64_t id = 0; id < history->commit_count; id++) {
        free(history->commits[id].sha);
        free(history->commits[id].time);
        free(history->commits[id].subject);
    }
    for (int64_t id = 0; id < history->run_count; id++) {
        free(history->runs[id].uid);
        free(history->runs[id].started_at);
        free(history->runs[id].branch);
        free(history->runs[id].pull_request);
        free(history->runs[id].default_branch);
        free(history->runs[id].shard.suite);
    }
    free(history->commits);
    free(history->runs);
    *history = (ww_history){0};
}

int ww_db_has_main_trend(ww_db *db, bool *has, ww_err *err)
{
    return ww_sql_bool(db,
                       "SELECT count(*) = 2 FROM (SELECT DISTINCT commit_id FROM main_run"
                       " CROSS JOIN run ON run.id = run_id LIMIT 2)",
                       NULL, has, err);
}

int ww_db_save_main_place(ww_db *db, int64_t commit, const ww_main_place *place, ww_err *err)
{
    if (place->position == WW_OFF_MAIN)
        return ww_sql_run(db, "DELETE FROM main_commit WHERE commit_id = ?",
                          WW_ARGS(ww_arg_int(commit)), err);
    return ww_sql_run(
        db, "REPLACE INTO main_commit (commit_id, position, piece, depth) VALUES (?, ?, ?, ?)",
        WW_ARGS(ww_arg_int(commit), ww_arg_int(place->position), ww_arg_int(place->piece),
                ww_arg_int(place->depth)),
        err);
}

int ww_db_save_main_run(ww_db *db, int64_t id, const ww_stored_run *run, ww_err *err)
{
    if (!run->on_main)
        return ww_sql_run(db, "DELETE FROM main_run WHERE run_id = ?", WW_ARGS(ww_arg_int(id)),
                          err);
    return ww_sql_run(
        db, "REPLACE INTO main_run (run_id, jumps, compared) VALUES (?, ?, ?)",
        WW_ARGS(ww_arg_int(id), ww_arg_int(run->jumps.jumped), ww_arg_int(run->jumps.compared)),
        err);
}

static int take_jumps(sqlite3_stmt *row, void *count, ww_err *err)
{
    (void)err;
    *(ww_jump_count *)count =
        (ww_jump_count){sqlite3_column_int(row, 0), sqlite3_column_int(row, 1)};
    return 0;
}

int ww_db_count_jumps(ww_db *db, int64_t run, int64_t commit, double least, double spreads,
                      ww_jump_count *count, ww_err *err)
{
    return ww_sql_each(
        db,
        "WITH compared AS MATERIALIZED (SELECT ("
        "  SELECT min(abs(coalesce(new.level, new.mean) / coalesce(old.level, old.mean) - 1)"
        "             > max(?3, ?4 * coalesce(max(new.spread, old.spread), 0)))"
        "  FROM run CROSS JOIN main_run ON main_run.run_id = run.id"
        "  CROSS JOIN result AS old ON old.series_id = new.series_id AND old.run_id = run.id"
        "  WHERE run.commit_id = ?2) AS jumped"
        " FROM result AS new WHERE new.run_id = ?1 AND position IS NOT NULL)"
        " SELECT sum(jumped), count(jumped) FROM compared",
        WW_ARGS(ww_arg_int(run), ww_arg_int(commit), ww_arg_real(least), ww_arg_real(spreads)),
        take_jumps, count, err);
}

int ww_db_shares_series(ww_db *db, int64_t run, int64_t commit, bool *shares, ww_err *err)
{
    return ww_sql_bool(
        db,
        "SELECT 1 FROM result AS own CROSS JOIN run CROSS JOIN main_run ON main_run.run_id = run.id"
        " CROSS JOIN result ON result.series_id = own.series_id AND result.run_id = run.id"
        " WHERE own.run_id = ? AND run.commit_id = ? LIMIT 1",
        WW_ARGS(ww_arg_int(run), ww_arg_int(commit)), shares, err);
}
