#include "server/store/pins.h"

#include <stdlib.h>

#include "core/db/sql_json.h"

/* clang-format off */
static const char pin_changes[] =
    "UPDATE change SET pinned_run_id = ("
    " SELECT iif(count(DISTINCT commit_id) = 1, min(other.run_id), NULL)"
    " FROM series AS own CROSS JOIN series AS peer USING (state_id, policy, metric)"
    " CROSS JOIN change AS other ON other.series_id = peer.id"
    " CROSS JOIN run AS its_run ON its_run.id = other.run_id"
    " CROSS JOIN main_commit AS place USING (commit_id)"
    " WHERE own.id = change.series_id AND peer.id <> own.id"
    " AND (other.kind, other.worse) = (change.kind, change.worse)"
    " AND other.confirmed AND NOT other.withdrawn AND NOT other.gradual AND NOT change.gradual"
    " AND (place.piece, place.depth - 1) ="
    "  " WW_SQL_PLACE("piece, depth", "other.previous_run_id")
    " AND place.position > " WW_SQL_PLACE("position", "change.previous_run_id")
    " AND place.position <= " WW_SQL_PLACE("position", "change.run_id")
    " AND " WW_SQL_PLACE("position", "change.run_id")
    "  - " WW_SQL_PLACE("position", "change.previous_run_id") " > 1)"
    " WHERE pinned_run_id NOT NULL OR series_id IN (SELECT id FROM series WHERE state_id IN"
    "  (SELECT state_id FROM json_each(?) CROSS JOIN series ON series.id = value))";
/* clang-format on */

int ww_db_pin_changes(ww_db *db, const ww_ids *series, ww_err *err)
{
    char *list = ww_sql_id_list(series);
    int rc = ww_sql_run(db, pin_changes, WW_ARGS(ww_arg_text(list)), err);

    free(list);
    return rc;
}

json_t *ww_db_describe_pin(ww_db *db, const char *change_id, int64_t run, ww_err *err)
{
    return ww_sql_object_or_empty(
        db,
        "SELECT \"commit\", commit_subject, previous_commit, commit_count FROM changes WHERE id ="
        " (SELECT id FROM change WHERE id = ? AND run_id = ? AND pinned_run_id NOT NULL)",
        WW_ARGS(ww_arg_text(change_id), ww_arg_int(run)), err);
}
