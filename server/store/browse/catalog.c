/* The devices, benchmarks and states that there are. */
#include <stdlib.h>

#include "server/store/browse/parts.h"

enum {
    MOST_NAMES = 1000
};

#define HAS_RESULTS "EXISTS (SELECT 1 FROM series WHERE device_id = device.id)"

json_t *ww_db_describe_project(ww_db *db, ww_err *err)
{
    return ww_sql_object(
        db,
        "SELECT (SELECT json_group_array(name) FROM (SELECT name FROM device WHERE " HAS_RESULTS
        "  ORDER BY (SELECT device_kind = 'cpu' FROM run WHERE device_id = device.id) IS TRUE,"
        "  name)) AS 'devices:json',"
        " (SELECT json_group_array(policy) FROM (SELECT policy FROM series GROUP BY policy"
        "  ORDER BY min(id) LIMIT ?1)) AS 'policies:json',"
        " (SELECT json_group_array(value) FROM (SELECT name.value FROM (SELECT axis_order,"
        "   min(id) AS first FROM state GROUP BY axis_order), json_each(axis_order) AS name"
        "  GROUP BY name.value ORDER BY min(first * ?1 + name.key) LIMIT ?1)) AS 'axes:json',"
        " EXISTS (SELECT 1 FROM main_run JOIN run ON id = run_id WHERE commit_id <>"
        "  (SELECT commit_id FROM main_run JOIN run ON id = run_id)) AS 'has_history:bool',"
        " (SELECT value FROM setting WHERE name = 'forge') AS forge",
        WW_ARGS(ww_arg_int(MOST_NAMES)), err);
}

/* That of main's newest commit, if there is one: neither pull requests nor runs of old commits
 * must hide that the nightly job has stopped. Its shards count with it, and a rerun replaces what
 * it measured again. */
static json_t *describe_last_run(ww_db *db, int64_t device, ww_err *err)
{
    return ww_sql_object(
        db,
        "WITH last AS (SELECT *, id IN (SELECT run_id FROM main_run) AS on_main FROM run"
        "  WHERE id = coalesce((SELECT id FROM main_commit CROSS JOIN run USING (commit_id)"
        "   CROSS JOIN main_run ON run_id = id WHERE +device_id = ?1"
        "   ORDER BY position DESC, started_at DESC),"
        "   (SELECT id FROM run WHERE device_id = ?1 ORDER BY started_at DESC))),"
        " counted AS (SELECT run.* FROM run WHERE commit_id = (SELECT commit_id FROM last)"
        "  AND +device_id = ?1 AND (id = (SELECT id FROM last) OR id IN (SELECT run_id FROM "
        "main_run)))"
        " SELECT started_at, sha AS 'commit', subject, on_main AS 'on_main:bool',"
        " iif(on_main, branch, " WW_SQL_BRANCH_LABEL ") AS branch,"
        " (SELECT count(DISTINCT series_id) FROM result"
        "  WHERE run_id IN (SELECT id FROM counted)) AS result_count,"
        " (SELECT sum((SELECT count(*) FROM" WW_SQL_FAILURES_OF_RUN ")) FROM counted AS run)"
        "  AS failed_count"
        " FROM last JOIN git_commit ON git_commit.id = commit_id",
        WW_ARGS(ww_arg_int(device)), err);
}

json_t *ww_db_list_devices(ww_db *db, ww_err *err)
{
    json_t *devices = ww_sql_objects(
        db,
        "SELECT device.id, name, coalesce(sum(steps), 0) AS regressions,"
        " coalesce(sum(unconfirmed), 0) AS provisional, coalesce(sum(failed), 0) AS failures,"
        " coalesce(sum(behind), 0) AS outpaced FROM device LEFT JOIN ("
        "  SELECT (SELECT device_id FROM run WHERE id = run_id) AS device_id,"
        "  sum(kind = 'step') AS steps, sum(kind = 'step' AND NOT confirmed) AS unconfirmed,"
        "  sum(kind = 'failure') AS failed, sum(kind = 'outpaced') AS behind"
        "  FROM change INDEXED BY change_unfixed"
        "  WHERE slower AND fixed_run_id IS NULL AND NOT withdrawn"
        "  AND NOT EXISTS (SELECT 1 FROM triage WHERE change_id = change.id AND state <> 'open')"
        "  GROUP BY run_id) AS open ON open.device_id = device.id"
        " WHERE " HAS_RESULTS " GROUP BY name ORDER BY name",
        NULL, err);
    int rc = 0;

    for (size_t i = 0; i < json_array_size(devices) && !rc; i++) {
        json_t *device = json_array_get(devices, i);

        rc = json_object_set_new(device, "last_run",
                                 describe_last_run(db, ww_take_id(device, "id"), err));
    }
    return ww_unless_failed(devices, rc);
}

/* The series of the row of `state`, on the device ?1 or, for NULL, on any. */
#define SERIES_OF_STATE                                                                            \
    " FROM device CROSS JOIN series ON device_id = device.id AND state_id = state.id"              \
    " WHERE name = coalesce(?1, name)"

#define STATE_TEXT "benchmark || ' ' || " WW_SQL_AXES_TEXT

json_t *ww_db_list_states(ww_db *db, const char *device, const char *benchmark, const char *search,
                          ww_page page, ww_err *err)
{
    char *words = ww_search_words(search);
    json_t *states = ww_sql_objects(
        db,
        "SELECT benchmark, axes AS 'axes:json',"
        " (SELECT json_group_array(DISTINCT name)" SERIES_OF_STATE ") AS 'devices:json'"
        " FROM state WHERE benchmark = coalesce(?2, benchmark)"
        " AND EXISTS (SELECT 1" SERIES_OF_STATE ")"
        " AND " WW_SQL_HOLDS(STATE_TEXT, "?3") " ORDER BY id LIMIT ?4 OFFSET ?5",
        WW_ARGS(ww_arg_text(device), ww_arg_text(benchmark), ww_arg_text(words),
                WW_PAGE_ARGS(page)),
        err);

    free(words);
    return ww_page_of("states", states, page);
}

json_t *ww_db_list_benchmarks(ww_db *db, const char *device, ww_page page, ww_err *err)
{
    json_t *benchmarks =
        ww_sql_objects(db,
                       "SELECT benchmark AS name, count(*) AS state_count FROM state"
                       " WHERE EXISTS (SELECT 1" SERIES_OF_STATE ")"
                       " GROUP BY benchmark ORDER BY min(id) LIMIT ?2 OFFSET ?3",
                       WW_ARGS(ww_arg_text(device), WW_PAGE_ARGS(page)), err);

    return ww_page_of("benchmarks", benchmarks, page);
}
