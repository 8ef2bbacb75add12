#include "server/store/notices.h"

#include "core/db/sql_json.h"

#define UNANNOUNCED " FROM regressions WHERE id NOT IN (SELECT change_id FROM announced_change)"

/* The day of main's newest commit, or of its newest run where commits have no time. A condition may
 * follow, to narrow the commits. */
#define LAST_DAY                                                                                   \
    "SELECT julianday(max(coalesce(git_commit.time, started_at))) FROM git_commit"                 \
    " JOIN run ON run.commit_id = git_commit.id JOIN main_run ON main_run.run_id = run.id"

int ww_db_data_version(ww_db *db, int64_t *version, ww_err *err)
{
    return ww_sql_int(db, "PRAGMA data_version", NULL, version, err);
}

json_t *ww_db_list_unannounced(ww_db *db, ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT commit_sha AS 'commit', cause, count,"
        " EXISTS (SELECT 1 FROM git_commit JOIN run ON run.commit_id = git_commit.id"
        "  JOIN change ON shown_run_id = run.id JOIN announced_change ON change_id = change.id"
        "  WHERE sha = fresh.commit_sha AND change.cause = fresh.cause) AS 'known:bool',"
        " (" LAST_DAY ") - (" LAST_DAY " WHERE sha = fresh.commit_sha) AS age_days"
        " FROM (SELECT commit_sha, cause, count(*) AS count, main_position" UNANNOUNCED
        "  GROUP BY commit_sha, cause) AS fresh ORDER BY main_position DESC, cause",
        NULL, err);
}

json_t *ww_db_list_worst_unannounced(ww_db *db, const char *commit, const char *cause, int most,
                                     ww_err *err)
{
    return ww_sql_objects(
        db,
        "SELECT id, benchmark, axes AS 'axes:json', policy, device, kind, \"commit\","
        " commit_subject, previous_commit, commit_count, gradual AS 'gradual:bool', change, status,"
        " metric, after, message, policy_diff AS 'policy_diff:json',"
        " cause, kernel_diff AS 'kernel_diff:json', work_diff AS 'work_diff:json',"
        " environment_diff AS 'environment_diff:json'" UNANNOUNCED
        " AND commit_sha = ? AND cause = ?"
        " ORDER BY kind = 'failure' DESC, abs(change) DESC NULLS FIRST, id LIMIT ?",
        WW_ARGS(ww_arg_text(commit), ww_arg_text(cause), ww_arg_int(most)), err);
}

static int run_as_writer(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    return ww_db_begin_write(db, err) ? -1 : ww_db_end(db, ww_sql_run(db, sql, args, err), err);
}

int ww_db_mark_all_announced(ww_db *db, ww_err *err)
{
    return run_as_writer(db, "INSERT INTO announced_change SELECT id" UNANNOUNCED, NULL, err);
}

int ww_db_add_notice(ww_db *db, const char *body, ww_err *err)
{
    return run_as_writer(db, "INSERT INTO notice (body) VALUES (?)", WW_ARGS(ww_arg_text(body)),
                         err);
}

typedef struct {
    int64_t id;
    ww_buf *body;
} notice;

static int take_notice(sqlite3_stmt *row, void *context, ww_err *err)
{
    notice *found = context;

    (void)err;
    found->id = sqlite3_column_int64(row, 0);
    ww_buf_puts(found->body, ww_column_text(row, 1));
    return 0;
}

int ww_db_next_notice(ww_db *db, int64_t *id, ww_buf *body, ww_err *err)
{
    notice found = {.body = body};
    int rc = ww_sql_each(db, "SELECT id, body FROM notice ORDER BY id <= ?, id LIMIT 1",
                         WW_ARGS(ww_arg_int(*id)), take_notice, &found, err);

    *id = found.id;
    return rc;
}

int ww_db_remove_notice(ww_db *db, int64_t id, ww_err *err)
{
    return run_as_writer(db, "DELETE FROM notice WHERE id = ?", WW_ARGS(ww_arg_int(id)), err);
}
