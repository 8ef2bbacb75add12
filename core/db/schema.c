#include "core/db/schema.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/embed.h"
#include "core/db/exclude.h"
#include "core/db/kernels.h"
#include "core/db/sql.h"

extern const ww_embedded ww_schema_files[];

enum {
    APPLICATION_ID = 0x77617270 /* "warp" */
};

enum {
    WAS_CURRENT = 1 /* an outcome that rolls the transaction back, and is no failure */
};

static const char to_version_2[] =
    /* Metrics. Every series so far is one of times. */
    "CREATE TABLE new_series (id INTEGER PRIMARY KEY, device_id INTEGER NOT NULL REFERENCES"
    " device(id), state_id INTEGER NOT NULL REFERENCES state(id), policy TEXT NOT NULL, metric"
    " TEXT NOT NULL, unit TEXT NOT NULL, stated_better TEXT NOT NULL, better TEXT NOT NULL, UNIQUE"
    " (device_id, state_id, policy, metric)) STRICT;"
    "INSERT INTO new_series SELECT *, 'time', 'ns', 'lower', 'lower' FROM series;"
    "DROP TABLE series; ALTER TABLE new_series RENAME TO series;"
    "CREATE INDEX series_by_state ON series(state_id);"

    "CREATE TABLE kernel_list (id INTEGER PRIMARY KEY, hash TEXT NOT NULL UNIQUE, fingerprint TEXT,"
    " json TEXT NOT NULL) STRICT;"
    "CREATE TABLE machine_code (code_hash TEXT PRIMARY KEY, sm INTEGER NOT NULL,"
    " base64 TEXT NOT NULL) STRICT;"

    "CREATE TABLE new_result (series_id INTEGER NOT NULL REFERENCES series(id), run_id INTEGER"
    " NOT NULL REFERENCES run(id), position INTEGER, status TEXT NOT NULL CHECK (status = 'ok' OR"
    " status = 'skipped' OR status = 'wrong' OR status = 'crashed' OR status = 'timeout'), message"
    " TEXT, role TEXT NOT NULL CHECK (role = 'candidate' OR role = 'alternative' OR role = 'peer'"
    " OR role = 'ceiling'), policy_params_id INTEGER REFERENCES policy_params(id), code_hash TEXT,"
    " bytes INTEGER CHECK (bytes > 0), items INTEGER CHECK (items > 0), sm_clock_mhz REAL CHECK"
    " (sm_clock_mhz > 0), stop_reason TEXT, throttled_samples INTEGER CHECK (throttled_samples >"
    " 0), sample_count INTEGER CHECK (sample_count > 0), mean REAL, median REAL, min REAL, stddev"
    " REAL CHECK (stddev >= 0), q1 REAL, q3 REAL, level REAL, spread REAL CHECK (spread >= 0),"
    " round_error REAL CHECK (round_error >= 0), extra TEXT, metrics TEXT, kernel_list_id INTEGER"
    " REFERENCES kernel_list(id), PRIMARY KEY (series_id,"
    " run_id), CHECK ((mean IS NOT NULL) = (status = 'ok'))) STRICT, WITHOUT ROWID;"
    "INSERT INTO new_result SELECT *, NULL, NULL FROM result;"
    "DROP TABLE result; ALTER TABLE new_result RENAME TO result;"
    "CREATE UNIQUE INDEX result_by_run ON result(run_id, position); CREATE INDEX result_not_ok ON"
    " result(run_id) WHERE status <> 'ok';"

    "CREATE TABLE new_change (id TEXT PRIMARY KEY, series_id INTEGER NOT NULL REFERENCES"
    " series(id), kind TEXT NOT NULL CHECK (kind IN ('step', 'failure', 'outpaced',"
    " 'missing')), worse"
    " INTEGER NOT NULL CHECK (worse IN (0, 1)), confirmed INTEGER NOT NULL CHECK (confirmed IN (0,"
    " 1)), gradual INTEGER NOT NULL CHECK (gradual IN (0, 1)), previous_run_id INTEGER REFERENCES"
    " run(id), run_id INTEGER NOT NULL REFERENCES run(id), fixed_run_id INTEGER REFERENCES"
    " run(id), before REAL, after REAL, noise REAL, rival_id INTEGER REFERENCES series(id),"
    " new_card INTEGER NOT NULL CHECK (new_card IN (0, 1)), cause TEXT NOT NULL CHECK (cause IN"
    " ('policy', 'code', 'work', 'environment', 'unknown')), policy_diff TEXT NOT NULL,"
    " environment_diff"
    " TEXT NOT NULL, withdrawn INTEGER NOT NULL CHECK (withdrawn IN (0, 1)),"
    " tail INTEGER NOT NULL DEFAULT 0 CHECK (tail IN (0, 1)), kernel_diff TEXT, work_diff TEXT NOT"
    " NULL DEFAULT '{}', pinned_run_id INTEGER, shown_run_id INTEGER AS (coalesce(pinned_run_id,"
    " run_id)), severity REAL AS (16"
    " * (worse AND fixed_run_id IS NULL) + 8 * (kind <> 'outpaced') + 4 * worse + 2 * confirmed +"
    " (kind = 'failure') + coalesce(min(abs(after - before) / max(abs(after), abs(before)),"
    " 0.999999), 0)));"
    "INSERT INTO new_change SELECT id, series_id, kind, slower, confirmed, gradual,"
    " previous_run_id, run_id, fixed_run_id, before_ns, after_ns, noise, rival_id, new_card,"
    " cause, policy_diff, environment_diff, withdrawn, 0, NULL, '{}', NULL FROM change;"
    "DROP TABLE change; ALTER TABLE new_change RENAME TO change;"
    "CREATE INDEX change_by_shown_run ON change(shown_run_id);"
    "CREATE INDEX change_by_series ON change(series_id); CREATE INDEX change_by_run ON"
    " change(run_id); CREATE INDEX change_by_severity ON change(severity, run_id, id) WHERE NOT"
    " withdrawn; CREATE INDEX change_unfixed ON change(run_id, kind, confirmed, id, worse,"
    " fixed_run_id, withdrawn) WHERE worse AND fixed_run_id IS NULL AND NOT withdrawn;"

    /* The analysis judges every run again, and finds its changes' triage by their ids. */
    "ALTER TABLE triage ADD COLUMN seen_before REAL; ALTER TABLE triage ADD COLUMN seen_after REAL;"
    "ALTER TABLE triage ADD COLUMN seen_run_id INTEGER REFERENCES run(id) ON DELETE SET NULL;"
    "ALTER TABLE triage ADD COLUMN accepted INTEGER NOT NULL DEFAULT 0;"
    "UPDATE triage SET (seen_before, seen_after, seen_run_id) ="
    " (SELECT before, after, run_id FROM change WHERE id = change_id);"
    "DROP TABLE analysis; CREATE TABLE analysis (pending INTEGER NOT NULL CHECK (pending IN"
    " (0, 1)), series_bound INTEGER NOT NULL, version INTEGER NOT NULL,"
    " last_old_run INTEGER NOT NULL) STRICT;"
    "INSERT INTO analysis SELECT 1, 0, 0, coalesce(max(id), 0) FROM run;"
    "CREATE TABLE new_main_run (run_id INTEGER PRIMARY KEY REFERENCES run(id),"
    " jumps INTEGER NOT NULL, compared INTEGER NOT NULL) STRICT;"
    "INSERT INTO new_main_run SELECT run_id, -1, 0 FROM main_run;"
    "DROP TABLE main_run; ALTER TABLE new_main_run RENAME TO main_run;"
    "ALTER TABLE checkpoint RENAME COLUMN seam_id TO boundary_id;"
    "CREATE TABLE series_flakiness (series_id INTEGER PRIMARY KEY REFERENCES series(id), commits"
    " INTEGER NOT NULL, jumps INTEGER NOT NULL, largest REAL, failures INTEGER NOT NULL) STRICT;"

    "CREATE TABLE new_floor (pattern TEXT NOT NULL, fraction REAL NOT NULL CHECK (fraction >= 0),"
    " metric_pattern TEXT NOT NULL DEFAULT '*', PRIMARY KEY (pattern, metric_pattern)) STRICT;"
    "INSERT INTO new_floor SELECT *, '*' FROM floor;"
    "DROP TABLE floor; ALTER TABLE new_floor RENAME TO floor;"

    "CREATE TABLE metric_direction (pattern TEXT NOT NULL, metric_pattern TEXT NOT NULL, better"
    " TEXT NOT NULL CHECK (better IN ('lower', 'higher', 'none')), PRIMARY KEY (pattern,"
    " metric_pattern)) STRICT;"

    "ALTER TABLE run ADD COLUMN default_branch TEXT;"
    "ALTER TABLE run ADD COLUMN base_id INTEGER REFERENCES git_commit(id);"
    "ALTER TABLE run ADD COLUMN commit_as_written TEXT;"
    /* A short hash in git_commit may now be completed later, so its runs keep their spelling. */
    "UPDATE run SET commit_as_written = json_object("
    "  'sha', (SELECT sha FROM git_commit WHERE id = run.commit_id),"
    "  'ancestors', json((WITH RECURSIVE chain(sha, parent_id, remaining) AS ("
    "    SELECT NULL, run.parent_id, run.ancestor_count"
    "    UNION ALL SELECT git_commit.sha, git_commit.parent_id, remaining - 1"
    "    FROM chain JOIN git_commit ON git_commit.id = chain.parent_id WHERE remaining)"
    "   SELECT json_group_array(sha) FROM chain WHERE sha NOT NULL)))"
    " WHERE EXISTS (SELECT 1 FROM git_commit WHERE id IN (run.commit_id, run.parent_id)"
    "  AND length(sha) BETWEEN 7 AND 39 AND sha NOT GLOB '*[^0-9a-fA-F]*');"

    /* The program of each run, as ww_run_program gives it. The inner rtrim leaves the folders. */
    "ALTER TABLE run ADD COLUMN program TEXT;"
    "UPDATE run SET program = replace(json_extract(extra, '$.source.program'), '\\', '/')"
    " WHERE json_type(extra, '$.source.program') = 'text';"
    "UPDATE run SET program ="
    " nullif(substr(program, length(rtrim(program, replace(program, '/', ''))) + 1), '');"
    "UPDATE run SET program = coalesce(nullif(json_extract(extra, '$.source.name'), ''), program)"
    " WHERE json_type(extra, '$.source.name') = 'text';"

    "ALTER TABLE run ADD COLUMN repository TEXT; ALTER TABLE run ADD COLUMN root_sha TEXT;"
    "ALTER TABLE run ADD COLUMN accepts TEXT; ALTER TABLE run ADD COLUMN pushed_by TEXT;"
    "ALTER TABLE run ADD COLUMN renamed_from TEXT; ALTER TABLE result ADD COLUMN renamed_from TEXT;"
    "ALTER TABLE triage ADD COLUMN triaged_by TEXT;"
    "CREATE TABLE rename (id INTEGER PRIMARY KEY, kind TEXT NOT NULL CHECK (kind IN ('benchmark',"
    " 'program', 'device', 'axis', 'added_axis')), old TEXT NOT NULL, new TEXT NOT NULL,"
    " benchmark TEXT NOT NULL, UNIQUE (kind, old, benchmark)) STRICT;"
    "CREATE TABLE late_device (device_id INTEGER PRIMARY KEY REFERENCES device(id)"
    " ON DELETE CASCADE, last_run_at TEXT NOT NULL, told_at TEXT NOT NULL) STRICT;"
    "CREATE TABLE excluded_series (series_id INTEGER PRIMARY KEY REFERENCES series(id)"
    " ON DELETE CASCADE) STRICT;"

    "CREATE TABLE new_state (id INTEGER PRIMARY KEY, benchmark TEXT NOT NULL,"
    " plain_name TEXT NOT NULL, axes TEXT NOT NULL, axis_order TEXT NOT NULL,"
    " UNIQUE (benchmark, axes, plain_name)) STRICT;"
    "INSERT INTO new_state SELECT id, benchmark, benchmark, axes, axis_order FROM state;"
    "DROP TABLE state; ALTER TABLE new_state RENAME TO state;"

    "CREATE TABLE program_benchmark (plain_name TEXT NOT NULL, program TEXT NOT NULL,"
    " benchmark TEXT NOT NULL, shared INTEGER NOT NULL CHECK (shared IN (0, 1)),"
    " PRIMARY KEY (plain_name, program)) STRICT, WITHOUT ROWID;"
    "INSERT INTO program_benchmark SELECT DISTINCT benchmark, program, benchmark, 0 FROM run"
    " CROSS JOIN result ON run_id = run.id CROSS JOIN series ON series.id = series_id"
    " CROSS JOIN state ON state.id = state_id WHERE program NOT NULL;";

/* A change to schema.sql appends a script here. One that has been released is never edited. */
static const char *const migrations[] = {to_version_2, NULL};

ww_schema ww_current_schema(void)
{
    return (ww_schema){ww_schema_files[0].data, migrations};
}

int ww_schema_version(const ww_schema *schema)
{
    int version = 1;

    while (schema->migrations[version - 1])
        version++;
    return version;
}

static int take_version(sqlite3_stmt *row, void *version, ww_err *err)
{
    int application = sqlite3_column_int(row, 0), found = sqlite3_column_int(row, 1);
    bool blank = !application && !found && !sqlite3_column_int(row, 2);

    (void)err;
    *(int *)version = blank ? 0 : application == APPLICATION_ID && found > 0 ? found : -1;
    return 0;
}

/* Everything is read in one statement, since another process may be creating the schema. */
int ww_db_read_version(ww_db *db, const ww_schema *schema, int *version, ww_err *err)
{
    if (ww_sql_each(db,
                    "SELECT application_id, user_version, (SELECT count(*) FROM sqlite_schema)"
                    " FROM pragma_application_id, pragma_user_version",
                    NULL, take_version, version, err))
        return -1;
    if (*version < 0)
        return WW_FAIL(err, "'%s' is not a warpwatch database: it belongs to another program",
                       db->path);
    if (*version > ww_schema_version(schema))
        return WW_FAIL(err,
                       "database '%s' has schema version %d, but this warpwatch knows only up to "
                       "%d; upgrade warpwatch",
                       db->path, *version, ww_schema_version(schema));
    return 0;
}

/* The statements that drop and recreate the views and the planner's statistics around a migration.
 * They are taken from schema.sql, so no migration has to repeat them. */
typedef struct {
    ww_buf before, after;
} renewal;

static int take_statements(sqlite3_stmt *row, void *context, ww_err *err)
{
    renewal *scripts = context;

    (void)err;
    ww_buf_printf(&scripts->before, "%s;", ww_column_text(row, 0));
    ww_buf_printf(&scripts->after, "%s;", ww_column_text(row, 1));
    return 0;
}

/* Only the schema's own views: those that a user has added stay. */
static int plan_renewal(const ww_schema *schema, renewal *scripts, ww_err *err)
{
    ww_db *model = ww_db_open_as(schema, NULL, WW_DB_CREATE, err);
    int rc = model ? ww_sql_each(model,
                                 "SELECT printf('DROP VIEW IF EXISTS \"%w\"', name), sql FROM "
                                 "sqlite_schema WHERE type = 'view'"
                                 " UNION ALL SELECT '', 'DELETE FROM sqlite_stat1'"
                                 " UNION ALL SELECT '', printf('INSERT INTO sqlite_stat1 VALUES "
                                 "(%Q, %Q, %Q)', tbl, idx, stat)"
                                 " FROM sqlite_stat1"
                                 " UNION ALL SELECT '', 'ANALYZE sqlite_schema'",
                                 NULL, take_statements, scripts, err)
                   : -1;

    ww_db_close(model);
    return rc;
}

static int refuse_orphan(sqlite3_stmt *row, void *context, ww_err *err)
{
    (void)context;
    return WW_FAIL(err, "a row of '%s' would refer to one that '%s' lacks", ww_column_text(row, 0),
                   ww_column_text(row, 2));
}

static int migrate(ww_db *db, const ww_schema *schema, int version, ww_err *err)
{
    renewal scripts = {0};
    bool failed =
        plan_renewal(schema, &scripts, err) || ww_sql_script(db, ww_buf_text(&scripts.before), err);

    for (const char *const *step = &schema->migrations[version - 1]; *step && !failed; step++)
        failed = ww_sql_script(db, *step, err);
    failed = failed || ww_sql_script(db, ww_buf_text(&scripts.after), err) ||
             ww_db_adopt_kernels(db, err) || ww_db_apply_exclusions(db, err) ||
             ww_sql_each(db, "PRAGMA foreign_key_check", NULL, refuse_orphan, NULL, err) ||
             ww_sql_script(db, "PRAGMA incremental_vacuum", err) /* the pages of the old tables */;
    ww_buf_free(&scripts.before);
    ww_buf_free(&scripts.after);
    if (failed)
        return WW_FAIL_IN(err,
                          "cannot migrate from schema version %d to %d, so nothing was changed",
                          version, ww_schema_version(schema));
    return 0;
}

/* The version is read again, since another process may have done the work meanwhile. */
static int write_schema(ww_db *db, const ww_schema *schema, ww_err *err)
{
    int version = 0, newest = ww_schema_version(schema);

    if (ww_db_read_version(db, schema, &version, err) ||
        (version == 0 && ww_sql_script(db, schema->script, err)) ||
        (version > 0 && version < newest && migrate(db, schema, version, err)))
        return -1;
    char *marks =
        ww_format("PRAGMA application_id = %d; PRAGMA user_version = %d", APPLICATION_ID, newest);
    int rc = ww_sql_script(db, marks, err);
    free(marks);
    return rc ? rc : version == newest ? WAS_CURRENT : 0;
}

/* A migration rebuilds a table by dropping it and renaming a new one. Foreign keys would forbid the
 * drop, and a user's view of the table would forbid the rename, so two pragmas turn those checks
 * off. Neither pragma works within a transaction. */
int ww_db_install_schema(ww_db *db, const ww_schema *schema, ww_err *err)
{
    if (ww_sql_script(db, "PRAGMA foreign_keys = OFF; PRAGMA legacy_alter_table = ON", err) ||
        ww_db_begin_write(db, err) || ww_db_end(db, write_schema(db, schema, err), err) < 0)
        return -1;
    return ww_sql_script(db, "PRAGMA foreign_keys = ON; PRAGMA legacy_alter_table = OFF", err);
}
