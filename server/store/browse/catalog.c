/* The devices, benchmarks and states that there are. */
#include <stdlib.h>

#include "server/store/browse/parts.h"
#include "server/store/lateness.h"
#include "server/store/shards.h"

enum {
    MOST_NAMES = 1000
};

#define IS_COUNTED " AND series.id NOT IN (SELECT series_id FROM excluded_series)"
#define HAS_RESULTS "EXISTS (SELECT 1 FROM series WHERE device_id = device.id" IS_COUNTED ")"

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
 * must hide that the nightly job has stopped. */
static int find_last_run(ww_db *db, int64_t device, int64_t *run, ww_err *err)
{
    return ww_sql_int(db,
                      "SELECT coalesce((SELECT id FROM main_commit CROSS JOIN run USING (commit_id)"
                      "  CROSS JOIN main_run ON run_id = id WHERE +device_id = ?1"
                      "  ORDER BY position DESC, started_at DESC),"
                      " (SELECT id FROM run WHERE device_id = ?1"
                      " AND id NOT IN (SELECT run_id FROM excluded_run) ORDER BY started_at DESC))",
                      WW_ARGS(ww_arg_int(device)), run, err);
}

/* `counted` is the run ?1 with its shards and reruns. */
#define WITH_COUNTED_RUNS                                                                          \
    "WITH last AS (SELECT *, id IN (SELECT run_id FROM main_run) AS on_main FROM run"              \
    "  WHERE id = ?1),"                                                                            \
    " counted AS (SELECT run.* FROM last CROSS JOIN run ON run.commit_id = last.commit_id"         \
    "  AND +run.device_id = last.device_id"                                                        \
    "  AND (run.id = ?1 OR run.id IN (SELECT run_id FROM main_run)))"

static json_t *describe_origin(ww_db *db, int64_t run, ww_err *err)
{
    return ww_sql_object(db,
                         WITH_COUNTED_RUNS
                         " SELECT started_at, sha AS 'commit', subject, on_main AS 'on_main:bool',"
                         " iif(on_main, branch, " WW_SQL_BRANCH_LABEL ") AS branch"
                         " FROM last JOIN git_commit ON git_commit.id = commit_id",
                         WW_ARGS(ww_arg_int(run)), err);
}

/* A rerun replaces what it measured again. A series is lost if it had a time at the device's
 * previous commit of main, and is now skipped or absent. */
static json_t *count_results(ww_db *db, int64_t run, ww_err *err)
{
    return ww_sql_object(
        db,
        WITH_COUNTED_RUNS
        ", newest AS (SELECT series_id, status, max(started_at || uid) FROM counted"
        "  CROSS JOIN result ON run_id = counted.id WHERE position IS NOT NULL GROUP BY series_id),"
        " previous AS (SELECT commit_id, device_id FROM main_commit"
        "  CROSS JOIN run USING (commit_id) CROSS JOIN main_run ON run_id = id"
        "  WHERE +device_id = (SELECT device_id FROM last) AND position < (SELECT position"
        "   FROM last CROSS JOIN main_commit USING (commit_id) WHERE on_main)"
        "  ORDER BY position DESC LIMIT 1)"
        " SELECT count(*) AS result_count,"
        " count(*) FILTER (WHERE status NOT IN ('ok', 'skipped')) AS failed_count,"
        " count(*) FILTER (WHERE status = 'skipped') AS skipped_count,"
        " (SELECT count(DISTINCT series_id) FROM previous CROSS JOIN run"
        "  ON run.commit_id = previous.commit_id AND +run.device_id = previous.device_id"
        "  CROSS JOIN main_run ON main_run.run_id = run.id"
        "  CROSS JOIN result ON result.run_id = run.id WHERE status = 'ok'"
        " AND result.position IS NOT NULL"
        "  AND series_id NOT IN (SELECT series_id FROM newest WHERE status <> 'skipped'))"
        "  AS lost_count FROM newest",
        WW_ARGS(ww_arg_int(run)), err);
}

static json_t *count_shards(ww_db *db, int64_t run, ww_err *err)
{
    json_int_t count = 0, missing = 0;
    ww_ids runs = {0};
    json_t *splits = ww_sql_ids(db, WITH_COUNTED_RUNS " SELECT id FROM counted",
                                WW_ARGS(ww_arg_int(run)), &runs, err)
                         ? NULL
                         : ww_db_list_splits(db, &runs, err);

    free(runs.at);
    if (!splits)
        return NULL;
    for (size_t i = 0; i < json_array_size(splits); i++) {
        count += ww_json_int(json_array_get(splits, i), "count");
        missing += ww_json_int(json_array_get(splits, i), "missing");
    }
    json_decref(splits);
    return json_pack("{sIsI}", "shard_count", count, "missing_shard_count", missing);
}

static json_t *describe_last_run(ww_db *db, int64_t device, ww_err *err)
{
    int64_t run;
    json_t *answer = find_last_run(db, device, &run, err) ? NULL : describe_origin(db, run, err);
    bool failed = !answer || json_object_update_new(answer, count_results(db, run, err)) ||
                  json_object_update_new(answer, count_shards(db, run, err));

    return ww_unless_failed(answer, failed);
}

/* `late` is the list of late devices. Null for a device that is not among them. */
static json_t *describe_lateness(const json_t *late, const char *device)
{
    json_t *entry;
    size_t i;

    json_array_foreach (late, i, entry)
        if (ww_json_is(entry, "device", device))
            return json_pack("{sOsO}", "silent_hours", json_object_get(entry, "silent_hours"),
                             "usual_hours", json_object_get(entry, "usual_hours"));
    return json_null();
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
        "  sum(kind IN ('failure', 'missing')) AS failed, sum(kind = 'outpaced') AS behind"
        "  FROM change INDEXED BY change_unfixed"
        "  WHERE worse AND fixed_run_id IS NULL AND NOT withdrawn"
        "  AND NOT EXISTS (SELECT 1 FROM triage WHERE change_id = change.id AND state <> 'open')"
        "  GROUP BY run_id) AS open ON open.device_id = device.id"
        " WHERE " HAS_RESULTS " GROUP BY name ORDER BY name",
        NULL, err);
    json_t *late = devices ? ww_db_list_late_devices(db, err) : NULL;
    int rc = late ? 0 : -1;

    for (size_t i = 0; i < json_array_size(devices) && !rc; i++) {
        json_t *device = json_array_get(devices, i);

        rc = json_object_set_new(device, "last_run",
                                 describe_last_run(db, ww_take_id(device, "id"), err));
        json_object_set_new(device, "late",
                            describe_lateness(late, ww_json_member(device, "name")));
    }
    json_decref(late);
    return ww_unless_failed(devices, rc);
}

/* The series of the row of `state`, on the device ?1 or, for NULL, on any. */
#define SERIES_OF_STATE                                                                            \
    " FROM device CROSS JOIN series ON device_id = device.id AND state_id = state.id"              \
    " WHERE name = coalesce(?1, name)" IS_COUNTED

/* Follows SERIES_OF_STATE, and keeps those that have ever had a time. */
#define EVER_TIMED                                                                                 \
    " AND EXISTS (SELECT 1 FROM result WHERE series_id = series.id AND status = 'ok')"

#define STATE_TEXT "benchmark || ' ' || " WW_SQL_AXES_TEXT

json_t *ww_db_list_states(ww_db *db, const char *device, const char *benchmark, const char *search,
                          ww_page page, ww_err *err)
{
    char *words = ww_search_words(search);
    json_t *states = ww_sql_objects(
        db,
        "SELECT benchmark, axes AS 'axes:json',"
        " (SELECT json_group_array(DISTINCT name)" SERIES_OF_STATE ") AS 'devices:json',"
        " (SELECT json_group_array(DISTINCT name)" SERIES_OF_STATE EVER_TIMED ") AS 'timed_on:json'"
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
    json_t *benchmarks = ww_sql_objects(db,
                                        "SELECT benchmark AS name, count(*) AS state_count,"
                                        " max(EXISTS (SELECT 1" SERIES_OF_STATE EVER_TIMED
                                        ")) AS 'timed:bool' FROM state"
                                        " WHERE EXISTS (SELECT 1" SERIES_OF_STATE ")"
                                        " GROUP BY benchmark ORDER BY min(id) LIMIT ?2 OFFSET ?3",
                                        WW_ARGS(ww_arg_text(device), WW_PAGE_ARGS(page)), err);

    return ww_page_of("benchmarks", benchmarks, page);
}
