#include "server/store/accepted.h"

#include <stdlib.h>

#include "core/db/sql_json.h"
#include "core/run/accept.h"
#include "core/run/metric.h"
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
        " WHERE NOT EXISTS (SELECT 1 FROM main_commit"
        "  WHERE commit_id = git_commit.id AND position <= ?2) ORDER BY 1, 2",
        WW_ARGS(ww_arg_text(chosen), ww_arg_int(after)), take_line, list, err);

    free(chosen);
    return ww_unless_failed(list, rc);
}

/* The lines of the array ?1, as a table. */
#define LINES                                                                                      \
    "(SELECT json_extract(value, '$.commit') AS sha, json_extract(value, '$.pattern') AS pattern," \
    " json_extract(value, '$.kind') AS kind, json_extract(value, '$.limit') AS most,"              \
    " json_extract(value, '$.reason') AS reason FROM json_each(?1))"

/* clang-format off */
/* Follows a join of `found`, which has changes, and `line`. It keeps the pairs in which the line
 * accepts the change, the strictest line first. A line also matches the name that the benchmark had
 * when it was measured, so that a later rename reopens nothing. */
#define LINE_ACCEPTS                                                                               \
    " CROSS JOIN series ON series.id = found.series_id CROSS JOIN state ON state.id = state_id"    \
    " WHERE line.kind = found.kind AND size <= most AND (" WW_SQL_FLOOR_APPLIES("pattern")         \
    " OR EXISTS (SELECT 1 FROM (SELECT json_extract(renamed_from, '$.benchmark') AS benchmark"     \
    "  FROM result WHERE series_id = found.series_id"                                              \
    "  AND run_id = iif(found.kind = 'missing', found.previous_run_id, found.run_id))"             \
    "  WHERE " WW_SQL_BENCHMARK_MATCHES("pattern") ")) ORDER BY most, sha, reason"
/* clang-format on */

#define NOTE_AND_AUTHOR "nullif(reason, '') AS note, 'commit ' || substr(sha, 1, 8) AS triaged_by"

json_t *ww_db_describe_acceptance(ww_db *db, const json_t *lines, int64_t series,
                                  const ww_change *change, ww_err *err)
{
    double size = fabs(ww_relative_change(change->before, change->after));

    if (!change->worse || !json_array_size(lines))
        return json_object();
    char *text = ww_json_canonical(lines);
    json_t *acceptance = ww_sql_object_or_empty(
        db,
        "SELECT 'acknowledged' AS state, " NOTE_AND_AUTHOR " FROM (SELECT ?2 AS series_id,"
        " ?3 AS previous_run_id, ?4 AS run_id, ?5 AS kind, ?6 AS size) AS found"
        " CROSS JOIN " LINES " AS line" LINE_ACCEPTS,
        WW_ARGS(ww_arg_text(text), ww_arg_int(series), ww_arg_int(change->previous_run),
                ww_arg_int(change->run), ww_arg_text(ww_change_kind_names[change->kind]),
                ww_arg_real(isfinite(size) ? size : WW_NO_SIZE)),
        err);

    free(text);
    return acceptance;
}

/* A line covers a change if its commit is among those that the change may have come with. ?2 is the
 * size of a change that has none as a fraction. */
/* clang-format off */
static const char acknowledge[] =
    "WITH line AS MATERIALIZED (SELECT said.*, position FROM " LINES " AS said"
    "  CROSS JOIN git_commit USING (sha) CROSS JOIN main_commit ON commit_id = git_commit.id),"
    " found AS MATERIALIZED (SELECT id, series_id, previous_run_id, run_id, kind,"
    "  coalesce(abs(after / before - 1), ?2) AS size,"
    "  " WW_SQL_PLACE("position", "previous_run_id") " AS first,"
    "  " WW_SQL_PLACE("position", "run_id") " AS last"
    "  FROM change WHERE kind IN ('step', 'missing') AND worse AND NOT withdrawn)"
    " INSERT OR IGNORE INTO triage (change_id, state, note, triaged_by, triaged_at, accepted)"
    " SELECT found.id, 'acknowledged', " NOTE_AND_AUTHOR ","
    "  (SELECT started_at FROM run WHERE run.id = run_id), 1"
    " FROM found CROSS JOIN line ON position > first AND position <= last" LINE_ACCEPTS;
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
