#include "server/store/run_list.h"

#include "core/base/json.h"
#include "core/db/exclude.h"
#include "core/db/sql_json.h"
#include "server/store/lists.h"

/* clang-format off */
#define FROM_FILTERED_RUNS                                                                         \
    " FROM run JOIN git_commit ON git_commit.id = commit_id JOIN device ON device.id = device_id"  \
    " WHERE " WW_SQL_NAMES("?1", "run", "uid")                                                     \
    " AND " WW_SQL_NAMES("?2", "git_commit", "sha")                                                \
    " AND " WW_SQL_NAMES("?3", "run", "card")                                                      \
    " AND (?4 IS NULL OR instr(lower(name), lower(?4))) AND (?5 IS NULL OR branch = ?5)"           \
    " AND (?6 IS NULL OR started_at >= ?6)"                                                        \
    " AND (?7 IS NULL OR substr(started_at, 1, length(?7)) <= ?7)"                            \
    " AND name = coalesce(?8, name) AND (?9 IS NULL OR pull_request = ?9)"
/* clang-format on */
#define FILTER_ARGS(filter)                                                                        \
    ww_arg_text((filter)->id), ww_arg_text((filter)->commit), ww_arg_text((filter)->card),         \
        ww_arg_text((filter)->device), ww_arg_text((filter)->branch), ww_arg_text((filter)->from), \
        ww_arg_text((filter)->to), ww_arg_text((filter)->whole_device),                            \
        ww_arg_text((filter)->pull_request)

int ww_db_choose_runs(ww_db *db, const ww_run_filter *filter, ww_ids *ids, ww_err *err)
{
    return ww_sql_ids(db, "SELECT run.id" FROM_FILTERED_RUNS " ORDER BY started_at, run.id",
                      WW_ARGS(FILTER_ARGS(filter)), ids, err);
}

json_t *ww_db_list_runs(ww_db *db, const ww_run_filter *filter, ww_err *err)
{
    /* The inner query applies the limit before any results are counted. */
    return ww_sql_objects(
        db,
        "SELECT uid AS id, started_at, sha AS 'commit', branch, pull_request,"
        " dirty AS 'dirty:bool', name AS device, card, shard_index, shard_count,"
        " (SELECT count(position) FROM result WHERE run_id = run.id) AS result_count,"
        " (SELECT count(*) FROM result WHERE run_id = run.id AND status NOT IN ('ok', 'skipped'))"
        "  AS failed_count,"
        " run.id IN (SELECT run_id FROM main_run) AS 'on_main:bool',"
        " excluded_run.run_id IS NOT NULL AS 'excluded:bool', note, pushed_by"
        " FROM (SELECT run.*, sha, name" FROM_FILTERED_RUNS
        "  ORDER BY started_at DESC, run.id DESC LIMIT coalesce(?10, -1) OFFSET ?11) AS run"
        " LEFT JOIN excluded_run ON excluded_run.run_id = run.id"
        " ORDER BY started_at DESC, run.id DESC",
        WW_ARGS(FILTER_ARGS(filter), ww_arg_nonzero(filter->limit), ww_arg_int(filter->offset)),
        err);
}

json_t *ww_db_list_pull_requests(ww_db *db, const char *name, ww_page page, ww_err *err)
{
    json_t *pulls = ww_sql_objects(
        db,
        "SELECT pull_request, branch, sha AS 'commit', commit_subject AS subject, started_at,"
        " run_count"
        " FROM (SELECT max(id) AS last, count(*) AS run_count FROM run"
        "  WHERE pull_request = coalesce(?1, pull_request) AND id NOT IN"
        " (SELECT run_id FROM excluded_run)"
        "  GROUP BY pull_request ORDER BY last DESC LIMIT ?2 OFFSET ?3)"
        " CROSS JOIN run ON run.id = last CROSS JOIN git_commit ON git_commit.id = commit_id"
        " ORDER BY last DESC",
        WW_ARGS(ww_arg_text(name), ww_arg_int(page.limit + 1), ww_arg_int(page.offset)), err);

    return ww_page_of("pull_requests", pulls, page);
}

static int mark(ww_db *db, const char *uid, bool excluded, const char *note, ww_err *err)
{
    int64_t id;

    if (ww_db_find_run(db, uid, &id, err))
        return -1;
    if (excluded)
        return ww_db_exclude_run(db, id, note, err);
    return ww_db_restore_run(db, id, err) ? WW_FAIL_IN(err, "cannot restore run '%.40s'", uid) : 0;
}

int ww_require_clear_choice(const ww_run_filter *filter, const json_t *runs, ww_err *err)
{
    if (!filter->id && !filter->commit && !filter->card && !filter->device &&
        !filter->whole_device && !filter->branch && !filter->from && !filter->to &&
        !filter->pull_request)
        return WW_FAIL(err,
                       "say which runs: by an id, a commit, a branch, a device, a card or days");
    if (!json_array_size(runs))
        return WW_FAIL_AS(err, WW_ERR_NOT_FOUND, "no run matches; 'warpwatch runs' lists them");
    if (ww_require_one(runs, "id", filter->id, err) ||
        ww_require_one(runs, "commit", filter->commit, err))
        return -1;
    return ww_require_one(runs, "card", filter->card, err);
}

static int mark_all(ww_db *db, const ww_run_filter *filter, const json_t *runs, bool excluded,
                    const char *note, ww_err *err)
{
    if (ww_require_clear_choice(filter, runs, err))
        return -1;
    for (size_t i = 0; i < json_array_size(runs); i++)
        if (mark(db, ww_json_member(json_array_get(runs, i), "id"), excluded, note, err))
            return -1;
    return ww_db_apply_exclusions(db, err);
}

int ww_db_exclude_runs(ww_db *db, const ww_run_filter *filter, bool excluded, const char *note,
                       ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    json_t *runs = ww_db_list_runs(db, filter, err);
    int rc = runs ? mark_all(db, filter, runs, excluded, note, err) : -1;
    json_decref(runs);
    return ww_db_end(db, rc, err);
}
