#include "core/db/programs.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/add_results.h"
#include "core/db/sql_json.h"
#include "core/db/tidy.h"

/* A condition: `run` has a result of `pair`, which is a row of program_benchmark. */
#define RUN_MEASURED_PAIR                                                                          \
    " EXISTS (SELECT 1 FROM state"                                                                 \
    "  CROSS JOIN series ON series.device_id = run.device_id AND state_id = state.id"              \
    "  CROSS JOIN result ON series_id = series.id AND run_id = run.id"                             \
    "  WHERE state.benchmark = pair.benchmark AND state.plain_name = pair.plain_name)"

/* A condition: the run measured work that may never reach the main branch. The analysis has not
 * placed a new run yet, so this goes by its branch's name. */
#define IS_TENTATIVE(run)                                                                          \
    " (" run ".dirty OR " run ".pull_request NOT NULL OR coalesce(lower(" run ".branch) NOT IN"    \
    "  ('main', 'master', lower(coalesce((SELECT value FROM setting WHERE name = 'main_branch'),"  \
    "   " run ".default_branch, ''))), 0))"

/* In the statements from here to `separate`, ?1 is the plain name of a benchmark. */

/* For each program among `runs`, the period in which it measured a branch's commits on a device. */
#define PERIODS(runs)                                                                              \
    " period AS MATERIALIZED (SELECT program, branch, device_id,"                                  \
    "  min(coalesce(commit_time, started_at)) AS first,"                                           \
    "  max(coalesce(commit_time, started_at)) AS last FROM " runs                                  \
    "  WHERE NOT dirty AND pull_request IS NULL GROUP BY 1, 2, 3)"

/* A renamed program follows its old self. Two whose periods overlap are different programs. */
#define OVERLAPPING_PERIODS                                                                        \
    " FROM period AS a JOIN period AS b ON a.program <> b.program AND a.branch IS b.branch"        \
    " AND a.device_id = b.device_id AND a.first < b.last AND b.first < a.last"

/* Applies the rule to the rows of program_benchmark, and returns a row for each that it changes.
 * A program with only tentative runs is local: if it meets another, it alone gets a prefix. */
/* clang-format off */
static const char choose_names[] =
    "WITH measured AS MATERIALIZED (SELECT run.program, commit_id, dirty, pull_request, branch,"
    "  device_id, commit_time, started_at," IS_TENTATIVE("run") " AS tentative FROM run"
    "  CROSS JOIN program_benchmark AS pair ON plain_name = ?1 AND pair.program = run.program"
    "  WHERE run.id NOT IN (SELECT run_id FROM excluded_run) AND" RUN_MEASURED_PAIR "),"
    PERIODS("measured") ","
    " of_main AS (SELECT program FROM measured WHERE NOT tentative),"
    " clash AS (SELECT commit_id, dirty,"
    "   count(DISTINCT program) FILTER (WHERE program IN of_main) > 1 AS of_main_programs"
    "  FROM measured GROUP BY commit_id, dirty HAVING count(DISTINCT program) > 1),"
    " local AS (SELECT program FROM measured JOIN clash USING (commit_id, dirty)"
    "  EXCEPT SELECT program FROM of_main),"
    " chosen AS (SELECT program, is_shared,"
    "   iif(is_shared OR program IN local, program || '/' || ?1, ?1) AS name"
    "  FROM program_benchmark, (SELECT EXISTS (SELECT 1 FROM clash WHERE of_main_programs)"
    "   OR EXISTS (SELECT 1" OVERLAPPING_PERIODS ") AS is_shared)"
    "  WHERE plain_name = ?1)"
    " UPDATE program_benchmark AS pair SET benchmark = name, shared = is_shared FROM chosen"
    " WHERE plain_name = ?1 AND pair.program = chosen.program"
    " AND (benchmark, shared) <> (name, is_shared) RETURNING 1";
/* clang-format on */

#define ITS_SERIES                                                                                 \
    "(SELECT series.id FROM state CROSS JOIN series ON state_id = state.id WHERE plain_name = ?1)"

/* The results whose state has another name than program_benchmark now gives them. */
#define MISPLACED                                                                                  \
    "(SELECT series_id AS old_series, run_id, position, pair.benchmark, axes, axis_order,"         \
    "  series.device_id, policy, metric, unit, stated_better, better"                              \
    " FROM state CROSS JOIN series ON state_id = state.id"                                         \
    " CROSS JOIN result ON series_id = series.id CROSS JOIN run ON run.id = run_id"                \
    " CROSS JOIN program_benchmark AS pair ON pair.plain_name = ?1 AND pair.program = run.program" \
    " WHERE state.plain_name = ?1 AND state.benchmark <> pair.benchmark)"

#define MOVES                                                                                      \
    "(SELECT old_series, run_id AS moved_run, series.id AS new_series FROM " MISPLACED             \
    " CROSS JOIN state USING (benchmark, axes)"                                                    \
    " CROSS JOIN series USING (device_id, policy, metric)"                                         \
    " WHERE plain_name = ?1 AND state_id = state.id)"

/* Moves the misplaced results. A change follows the result that first showed it, and so keeps its
 * id and its triage. The analysis then works out the rest again. */
static const char *const move_results[] = {
    "INSERT OR IGNORE INTO state (benchmark, plain_name, axes, axis_order)"
    " SELECT benchmark, ?1, axes, axis_order FROM " MISPLACED " ORDER BY run_id, position",

    "INSERT OR IGNORE INTO series"
    " (device_id, state_id, policy, metric, unit, stated_better, better)"
    " SELECT device_id, state.id, policy, metric, unit, stated_better, better FROM " MISPLACED
    " CROSS JOIN state USING (benchmark, axes) WHERE plain_name = ?1 ORDER BY run_id, position",

    "UPDATE change SET series_id = new_series FROM " MOVES
    " WHERE series_id = old_series AND moved_run = iif(kind = 'missing', previous_run_id, run_id)",

    /* Where the main trend mixed programs, a run's jumps were counted against another program. */
    "WITH trend AS (SELECT DISTINCT run.id, program FROM result CROSS JOIN main_run USING (run_id)"
    "  CROSS JOIN run ON run.id = run_id WHERE series_id IN " ITS_SERIES ")"
    " UPDATE main_run SET jumps = -1 WHERE run_id IN (SELECT id FROM trend)"
    " AND (SELECT count(DISTINCT coalesce(program, '')) FROM trend) > 1",

    "UPDATE result SET series_id = new_series FROM " MOVES
    " WHERE series_id = old_series AND run_id = moved_run",

};

static int separate(ww_db *db, const char *plain_name, ww_err *err)
{
    const ww_sql_arg *args = WW_ARGS(ww_arg_text(plain_name));
    int64_t renamed;

    if (ww_sql_int(db, choose_names, args, &renamed, err))
        return -1;
    if (!renamed)
        return 0;
    for (size_t i = 0; i < WW_COUNT(move_results); i++)
        if (ww_sql_run(db, move_results[i], args, err))
            return -1;
    ww_ids series = {0};
    bool failed = ww_sql_ids(db, "SELECT id FROM " ITS_SERIES, args, &series, err) ||
                  ww_db_tidy_series(db, &series, err);

    free(series.at);
    return failed ? -1 : 0;
}

/* Separates each benchmark whose plain name `sql` selects. */
static int separate_each(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    ww_strings names = {0};
    int rc = ww_sql_texts(db, sql, args, &names, err);

    for (size_t i = 0; i < names.count && !rc; i++)
        rc = separate(db, names.at[i], err);
    ww_strings_free(&names);
    return rc;
}

/* A program that is new to a shared name gets its prefix at once. */
int ww_db_add_program_benchmark(ww_db *db, const char *program, const char *plain_name, ww_err *err)
{
    return ww_sql_run(
        db,
        "INSERT OR IGNORE INTO program_benchmark (plain_name, program, benchmark, shared)"
        " SELECT ?1, ?2, iif(is_shared, ?2 || '/' || ?1, ?1), is_shared FROM (SELECT EXISTS"
        "  (SELECT 1 FROM program_benchmark WHERE plain_name = ?1 AND shared) AS is_shared)"
        " WHERE ?2 NOT NULL",
        WW_ARGS(ww_arg_text(plain_name), ww_arg_text(program)), err);
}

int ww_db_separate_programs(ww_db *db, ww_err *err)
{
    return separate_each(
        db,
        "SELECT plain_name FROM program_benchmark GROUP BY plain_name HAVING count(*) > 1"
        " OR max(benchmark <> plain_name)",
        NULL, err);
}

/* Applying the rule reads every run, so this finds the few benchmarks whose names the new run can
 * change. Either it is main's first run of a program that had a prefix for its tentative ones, or
 * another program has the benchmark too, and the two met at its commit or overlap in time.
 * ?1 is the run's id, and ?2 a JSON object whose keys are its benchmarks. */
/* clang-format off */
static const char find_affected[] =
    "WITH" PERIODS("run")
    " SELECT own.plain_name FROM run AS new CROSS JOIN json_each(?2)"
    " CROSS JOIN program_benchmark AS own ON own.plain_name = key AND own.program = new.program"
    " WHERE new.id = ?1 AND NOT own.shared AND (own.benchmark <> key AND NOT" IS_TENTATIVE("new")
    "  OR EXISTS (SELECT 1 FROM program_benchmark AS pair"
    "   CROSS JOIN run ON run.commit_id = new.commit_id AND run.program = pair.program"
    "   WHERE pair.plain_name = key AND pair.program <> own.program AND run.dirty = new.dirty"
    "   AND key IN (own.benchmark, pair.benchmark) AND" RUN_MEASURED_PAIR ")"
    "  OR EXISTS (SELECT 1 FROM program_benchmark WHERE plain_name = key"
    "   AND program <> own.program AND program IN (SELECT b.program" OVERLAPPING_PERIODS
    "    WHERE a.program = (SELECT program FROM run WHERE id = ?1))))";
/* clang-format on */

int ww_db_add_program_results(ww_db *db, const ww_run *run, int64_t run_id, int64_t device_id,
                              ww_err *err)
{
    const char *program = ww_run_program(run);
    int rc = 0;

    if (!program)
        return ww_db_add_results(db, run, run_id, device_id, err);
    json_t *names = json_object();
    for (size_t i = 0; i < run->results.count && !rc; i++) {
        const char *name = run->results.at[i].benchmark;

        if (!json_object_get(names, name))
            rc = ww_db_add_program_benchmark(db, program, name, err);
        json_object_set_new(names, name, json_null());
    }
    char *list = ww_json_canonical(names);
    bool failed =
        rc || ww_db_add_results(db, run, run_id, device_id, err) ||
        separate_each(db, find_affected, WW_ARGS(ww_arg_int(run_id), ww_arg_text(list)), err);

    free(list);
    json_decref(names);
    return failed ? -1 : 0;
}
