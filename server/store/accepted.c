#include "server/store/accepted.h"

#include <stdlib.h>

#include "core/db/sql_json.h"
#include "core/run/accept.h"
#include "server/store/history.h"

static int take_line(sqlite3_stmt *row, void *list, ww_err *err)
{
    ww_acceptance line = {0};

    (void)err;
    if (ww_acceptance_parse(ww_column_text(row, 1), &line))
        json_array_append_new(list,
                              json_pack("{sssssfssss}", "commit", ww_column_text(row, 0), "pattern",
                                        line.pattern, "limit", line.limit, "reason", line.reason,
                                        "kind", line.missing ? "missing" : "step"));
    ww_acceptance_free(&line);
    return 0;
}

json_t *ww_db_list_acceptances(ww_db *db, const ww_ids *runs, int64_t after, ww_err *err)
{
    char *chosen = runs ? ww_sql_id_list(runs) : NULL;
    json_t *list = json_array();
    int rc = ww_sql_each(
        db,
        "WITH said AS MATERIALIZED (SELECT DISTINCT owner.key AS name, line.value AS line"
        "  FROM (SELECT DISTINCT accepts FROM run WHERE accepts NOT NULL AND iif(?1 IS NULL,"
        "   id IN (SELECT run_id FROM main_run), id IN (SELECT value FROM json_each(?1)))),"
        "  json_each(accepts) AS owner, json_each(owner.value) AS line)"
        " SELECT coalesce(sha, name), line FROM said LEFT JOIN git_commit"
        "  ON sha BETWEEN name AND iif(length(name) < 7, name, name || 'g')"
        " WHERE NOT EXISTS (SELECT 1 FROM main_commit WHERE commit_id = git_commit.id AND position "
        "<= ?2)"
        " ORDER BY 1, 2",
        WW_ARGS(ww_arg_text(chosen), ww_arg_int(after)), take_line, list, err);

    free(chosen);
    return ww_unless_failed(list, rc);
}

#define POSITION_OF(run)                                                                           \
    "(SELECT position FROM run CROSS JOIN main_commit USING (commit_id) WHERE run.id = " run ")"

/* A line covers a change if its commit is among those that the change may have come with. ?2 is the
 * size of a change that has none as a fraction. */
/* clang-format off */
static const char acknowledge[] =
    "WITH line AS MATERIALIZED (SELECT sha, position, json_extract(value, '$.pattern') AS pattern,"
    "  json_extract(value, '$.kind') AS kind, json_extract(value, '$.limit') AS most,"
    "  json_extract(value, '$.reason') AS reason"
    "  FROM json_each(?1) CROSS JOIN git_commit ON sha = json_extract(value, '$.commit')"
    "  CROSS JOIN main_commit ON commit_id = git_commit.id),"
    " found AS MATERIALIZED (SELECT id, series_id, run_id, kind,"
    "  coalesce(abs(after / before - 1), ?2) AS size,"
    "  " POSITION_OF("previous_run_id") " AS first, " POSITION_OF("run_id") " AS last"
    "  FROM change WHERE kind IN ('step', 'missing') AND worse AND NOT withdrawn)"
    " INSERT OR IGNORE INTO triage (change_id, state, note, triaged_at, triaged_by, accepted)"
    " SELECT found.id, 'acknowledged', nullif(reason, ''),"
    "  (SELECT started_at FROM run WHERE run.id = run_id), 'commit ' || substr(sha, 1, 8), 1"
    " FROM found CROSS JOIN line ON line.kind = found.kind AND position > first"
    "  AND position <= last AND size <= most"
    " CROSS JOIN series ON series.id = series_id CROSS JOIN state ON state.id = state_id"
    " WHERE " WW_SQL_FLOOR_APPLIES("pattern") " ORDER BY most, sha, reason";
/* clang-format on */

int ww_db_acknowledge_accepted(ww_db *db, ww_err *err)
{
    json_t *lines = ww_db_list_acceptances(db, NULL, WW_OFF_MAIN, err);
    char *text = ww_json_canonical(lines);
    bool failed =
        !lines || ww_sql_run(db, "DELETE FROM triage WHERE accepted", NULL, err) ||
        (json_array_size(lines) &&
         ww_sql_run(db, acknowledge, WW_ARGS(ww_arg_text(text), ww_arg_real(WW_NO_SIZE)), err));

    free(text);
    json_decref(lines);
    return failed ? -1 : 0;
}
