#include "core/store/run_list.h"

#include "core/store/queue.h"
#include "core/store/sql_json.h"

json_t *ww_db_list_runs(ww_db *db, const ww_run_filter *filter, ww_err *err)
{
    /* The inner query applies the limit before any results are counted. */
    return ww_sql_objects(
        db,
        "SELECT uid AS id, started_at, sha AS 'commit', branch, pull_request,"
        " dirty AS 'dirty:bool', name AS device, card, shard_index, shard_count,"
        " (SELECT count(*) FROM result WHERE run_id = run.id) AS results,"
        " (SELECT count(*) FROM result WHERE run_id = run.id AND status NOT IN ('ok', 'skipped'))"
        "  AS failures,"
        " run.id IN (SELECT run_id FROM main_run) AS 'on_main:bool',"
        " excluded_run.run_id IS NOT NULL AS 'excluded:bool', note"
        " FROM (SELECT run.*, sha, name FROM run JOIN git_commit ON git_commit.id = commit_id"
        "  JOIN device ON device.id = device_id"
        "  WHERE (?1 IS NULL OR instr(uid, ?1) = 1) AND (?2 IS NULL OR instr(sha, ?2) = 1)"
        "  AND (?3 IS NULL OR instr(card, ?3) = 1)"
        "  AND (?4 IS NULL OR instr(lower(name), lower(?4))) AND (?5 IS NULL OR branch = ?5)"
        "  AND (?6 IS NULL OR started_at >= ?6)"
        "  AND (?7 IS NULL OR substr(started_at, 1, length(?7)) <= ?7)"
        "  ORDER BY started_at DESC, run.id DESC LIMIT coalesce(?8, -1)) AS run"
        " LEFT JOIN excluded_run ON excluded_run.run_id = run.id"
        " ORDER BY started_at DESC, run.id DESC",
        WW_ARGS(ww_arg_text(filter->id), ww_arg_text(filter->commit), ww_arg_text(filter->card),
                ww_arg_text(filter->device), ww_arg_text(filter->branch), ww_arg_text(filter->from),
                ww_arg_text(filter->to), ww_arg_nonzero(filter->limit)),
        err);
}

int ww_db_exclude_run(ww_db *db, const char *id, bool excluded, const char *note, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc = excluded ? ww_sql_run(db,
                                   "INSERT INTO excluded_run SELECT id, ?2 FROM run WHERE uid = ?1"
                                   " ON CONFLICT DO UPDATE SET note = coalesce(?2, note)",
                                   WW_ARGS(ww_arg_text(id), ww_arg_text(note)), err)
                      : ww_sql_run(db,
                                   "DELETE FROM excluded_run"
                                   " WHERE run_id = (SELECT id FROM run WHERE uid = ?)",
                                   WW_ARGS(ww_arg_text(id)), err);
    return ww_db_end(db, rc ? rc : ww_db_request_analysis(db, err), err);
}
