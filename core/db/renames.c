#include "core/db/renames.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/db/add_results.h"
#include "core/db/programs.h"
#include "core/db/series.h"
#include "core/db/sql_json.h"
#include "core/db/tidy.h"
#include "core/run/rename.h"

typedef struct {
    ww_db *db;
    json_t *renames;
    int64_t first_run, last_run;
    ww_ids left, joined; /* the series that results have moved from, and to */
    int64_t moved, blocked;
} job;

json_t *ww_db_list_renames(ww_db *db, ww_err *err)
{
    return ww_sql_objects(db, "SELECT kind, old, new, benchmark FROM rename ORDER BY id", NULL,
                          err);
}

#define OWN_PROGRAM "coalesce(json_extract(run.renamed_from, '$.program'), run.program)"

static int rename_run(const job *work, const json_t *run, ww_err *err)
{
    const char *device = ww_json_member(run, "device"), *program = ww_json_member(run, "program");
    const char *new_device = ww_renamed(work->renames, WW_RENAME_DEVICE, device);
    const char *new_program = ww_renamed(work->renames, WW_RENAME_PROGRAM, program);
    bool renamed = new_device != device || new_program != program;
    int64_t id;

    if (!renamed && !ww_json_int(run, "was_renamed"))
        return 0;
    if (ww_db_intern_device(work->db, new_device, &id, err))
        return -1;
    return ww_sql_run(work->db,
                      "UPDATE run SET device_id = ?, program = ?, renamed_from ="
                      " iif(?, json_object('device', ?, 'program', ?), NULL) WHERE id = ?",
                      WW_ARGS(ww_arg_int(id), ww_arg_text(new_program), ww_arg_int(renamed),
                              ww_arg_text(device), ww_arg_text(program),
                              ww_arg_int(ww_json_int(run, "id"))),
                      err);
}

/* The results that move together: those of one series whose documents and runs have equal names. */
static const char list_groups[] =
    "WITH source AS MATERIALIZED (SELECT id, device_id, program, " OWN_PROGRAM " AS own_program"
    "  FROM run WHERE id BETWEEN ? AND ?)"
    " SELECT series_id AS series, renamed_from, device, program, own_program, runs,"
    " plain_name AS benchmark,"
    " (SELECT json_group_object(name.value, axis.value) FROM json_each(axis_order) AS name"
    "  CROSS JOIN json_each(axes) AS axis ON axis.key = name.value) AS 'axes:json'"
    " FROM (SELECT series_id, renamed_from, device_id AS device, program, own_program,"
    "  json_group_array(run_id) AS runs FROM source CROSS JOIN result ON run_id = source.id"
    "  GROUP BY 1, 2, 3, 4, 5)"
    " CROSS JOIN series ON series.id = series_id CROSS JOIN state ON state.id = state_id";

/* Sets `series` to the one like `old` for this state and device. */
static int intern_series(ww_db *db, int64_t old, int64_t state, int64_t device, int64_t *series,
                         ww_err *err)
{
    const ww_sql_arg *args = WW_ARGS(ww_arg_int(old), ww_arg_int(state), ww_arg_int(device));
    int64_t same_unit;

    if (ww_sql_intern(
            db,
            "SELECT new.id FROM series AS old CROSS JOIN series AS new USING (policy, metric)"
            " WHERE old.id = ?1 AND new.state_id = ?2 AND new.device_id = ?3",
            "INSERT INTO series (device_id, state_id, policy, metric, unit, stated_better, better)"
            " SELECT ?3, ?2, policy, metric, unit, stated_better, better FROM series WHERE id = ?1",
            args, series, err) ||
        ww_sql_int(db, "SELECT count(DISTINCT unit) = 1 FROM series WHERE id IN (?, ?)",
                   WW_ARGS(ww_arg_int(old), ww_arg_int(*series)), &same_unit, err))
        return -1;
    if (!same_unit)
        return WW_FAIL_AS(err, WW_ERR_CONFLICT,
                          "a metric has one unit under the old name and another under the new");
    return old == *series ? 0 : ww_db_direct_series(db, *series, err);
}

/* ?1 is the old series, ?2 the new one, and ?3 the list of runs. */
#define MOVABLE_BY(run)                                                                            \
    " series_id = ?1 AND " run " IN (SELECT value FROM json_each(?3) WHERE ?1 = ?2 OR NOT EXISTS"  \
    "  (SELECT 1 FROM result AS taken WHERE taken.series_id = ?2 AND taken.run_id = value))"
#define MOVABLE MOVABLE_BY("run_id")

/* A change follows the result that first showed it, and so keeps its id and its triage. */
static int move_results(job *work, const json_t *group, int64_t series, const char *renamed_from,
                        ww_err *err)
{
    const ww_sql_arg *args =
        WW_ARGS(ww_arg_int(ww_json_int(group, "series")), ww_arg_int(series),
                ww_arg_text(ww_json_member(group, "runs")), ww_arg_text(renamed_from));
    const ww_sql_arg *keys = WW_ARGS(args[0], args[1], args[2]);
    int64_t movable, all;

    if (ww_sql_int(work->db, "SELECT count(*) FROM result WHERE" MOVABLE, keys, &movable, err) ||
        ww_sql_int(work->db, "SELECT json_array_length(?)", WW_ARGS(args[2]), &all, err) ||
        ww_sql_run(work->db,
                   "UPDATE change SET series_id = ?2 WHERE" MOVABLE_BY(
                       "iif(kind = 'missing', previous_run_id, run_id)"),
                   keys, err) ||
        ww_sql_run(work->db, "UPDATE result SET series_id = ?2, renamed_from = ?4 WHERE" MOVABLE,
                   args, err))
        return -1;
    work->moved += movable;
    work->blocked += all - movable;
    *WW_PUSH(&work->left) = ww_json_int(group, "series");
    *WW_PUSH(&work->joined) = series;
    return 0;
}

static int place_group(job *work, const json_t *group, ww_err *err)
{
    const char *was = ww_json_member(group, "renamed_from");
    json_t *own = was ? json_loads(was, 0, NULL)
                      : json_pack("{sOsO}", "benchmark", json_object_get(group, "benchmark"),
                                  "axes", json_object_get(group, "axes"));
    json_t *now = ww_renamed_state(work->renames, own, ww_json_member(group, "own_program"));
    ww_result result = {ww_strdup(ww_json_member(now, "benchmark")), json_object_get(now, "axes")};
    const char *program = ww_json_member(group, "program");
    ww_buf renamed_from = {0};
    int64_t state, series;

    if (!json_equal(own, now))
        ww_json_print(own, JSON_COMPACT, &renamed_from);
    bool failed = ww_db_add_program_benchmark(work->db, program, result.benchmark, err) ||
                  ww_db_intern_state(work->db, program, &result, &state, err) ||
                  intern_series(work->db, ww_json_int(group, "series"), state,
                                ww_json_int(group, "device"), &series, err);
    if (!failed &&
        (series != ww_json_int(group, "series") || !ww_same_text(was, renamed_from.data)))
        failed = move_results(work, group, series, renamed_from.data, err);
    ww_buf_free(&renamed_from);
    free(result.benchmark);
    json_decref(now);
    json_decref(own);
    return failed ? -1 : 0;
}

static int rename_runs(const job *work, ww_err *err)
{
    json_t *runs = ww_sql_objects(
        work->db,
        "SELECT run.id, coalesce(json_extract(renamed_from, '$.device'), name) AS device,"
        " " OWN_PROGRAM " AS program, renamed_from NOT NULL AS was_renamed"
        " FROM run JOIN device ON device.id = device_id WHERE run.id BETWEEN ? AND ?",
        WW_ARGS(ww_arg_int(work->first_run), ww_arg_int(work->last_run)), err);
    int rc = runs ? 0 : -1;

    for (size_t i = 0; i < json_array_size(runs) && !rc; i++)
        rc = rename_run(work, json_array_get(runs, i), err);
    json_decref(runs);
    return rc;
}

/* A result that was in another's way may have moved on since, so this goes on while any does. */
static int place_results(job *work, ww_err *err)
{
    int64_t before;
    int rc;

    do {
        json_t *groups =
            ww_sql_objects(work->db, list_groups,
                           WW_ARGS(ww_arg_int(work->first_run), ww_arg_int(work->last_run)), err);

        before = work->moved;
        work->blocked = 0;
        rc = groups ? 0 : -1;
        for (size_t i = 0; i < json_array_size(groups) && !rc; i++)
            rc = place_group(work, json_array_get(groups, i), err);
        json_decref(groups);
    } while (!rc && work->blocked && work->moved > before);
    return rc;
}

/* A new run only extends the series that it joins, which the analysis finds out for itself. */
static int tidy(job *work, bool is_new_run, ww_err *err)
{
    if (is_new_run && !work->left.count)
        return 0;
    if (ww_db_tidy_series(work->db, &work->left, err) ||
        (!is_new_run && ww_db_tidy_series(work->db, &work->joined, err)) ||
        (!is_new_run && ww_db_recount_jumps(work->db, &work->joined, err)) ||
        ww_db_drop_unused_names(work->db, err))
        return -1;
    return ww_db_separate_programs(work->db, err);
}

int64_t ww_db_apply_renames(ww_db *db, int64_t run, ww_err *err)
{
    job work = {db, ww_db_list_renames(db, err), run, run ? run : INT64_MAX};
    bool failed = !work.renames;

    if (!failed && (!run || json_array_size(work.renames)))
        failed = rename_runs(&work, err) || place_results(&work, err) || tidy(&work, run, err);
    free(work.left.at);
    free(work.joined.at);
    json_decref(work.renames);
    return failed ? -1 : work.moved;
}
