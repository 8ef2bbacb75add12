#include "server/store/scratch.h"

#include <time.h>

#include "core/db/sql.h"
#include "server/store/overlay.h"

enum {
    STEPS_BETWEEN_CHECKS = 2000
};

typedef struct {
    sqlite3 *sqlite;
    const ww_scratch_limits *limits;
    double started;
    int bytes_before;
    bool out_of_time, out_of_memory;
} meter;

/* Not the time of day, so that a busy machine refuses nothing that an idle one would do. */
static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int bytes_used(sqlite3 *sqlite)
{
    int bytes = 0, highest;

    sqlite3_db_status(sqlite, SQLITE_DBSTATUS_CACHE_USED, &bytes, &highest, false);
    return bytes;
}

static int is_past_limit(void *context)
{
    meter *used = context;
    const ww_scratch_limits *limits = used->limits;
    int megabytes = (bytes_used(used->sqlite) - used->bytes_before) / (1 << 20);

    used->out_of_memory |= limits->megabytes && megabytes >= limits->megabytes;
    used->out_of_time |= limits->cpu_seconds && cpu_seconds() - used->started > limits->cpu_seconds;
    return used->out_of_memory || used->out_of_time;
}

static int work_within(ww_db *scratch, const ww_scratch_limits *limits, ww_scratch_work *work,
                       void *context, ww_err *err)
{
    meter used = {scratch->sqlite, limits, cpu_seconds(), bytes_used(scratch->sqlite)};

    sqlite3_progress_handler(scratch->sqlite, STEPS_BETWEEN_CHECKS, is_past_limit, &used);
    int rc = work(scratch, context, err);
    sqlite3_progress_handler(scratch->sqlite, 0, NULL, NULL);
    if (used.out_of_memory)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "it takes more than the limit of %d MiB",
                          limits->megabytes);
    if (used.out_of_time)
        return WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, "it takes more than the limit of %g s",
                          limits->cpu_seconds);
    return rc;
}

static int add_statement(sqlite3_stmt *row, void *script, ww_err *err)
{
    (void)err;
    ww_buf_puts(script, ww_column_text(row, 0));
    return 0;
}

/* Every table that is not among the large ones. Judging reads no samples, so those stay empty. */
static int copy_history(ww_db *scratch, ww_err *err)
{
    ww_buf script = {0};
    int rc = ww_sql_each(
        scratch,
        "SELECT printf('DELETE FROM main.%s; INSERT INTO main.%s (%s) SELECT %s FROM stored.%s;',"
        " name, name, columns, columns, name)"
        " FROM (SELECT t.name, group_concat(c.name) AS columns FROM sqlite_schema AS t,"
        "  pragma_table_info(t.name) AS c WHERE t.type = 'table' AND t.name NOT LIKE 'sqlite%'"
        "  AND t.name NOT IN ('result', 'kernel_list', 'machine_code', 'sample_set')"
        " GROUP BY t.name)",
        NULL, add_statement, &script, err);

    if (!rc)
        rc = ww_sql_script(scratch, script.data, err);
    ww_buf_free(&script);
    return rc;
}

/* One transaction spans the copy and the work, so both see the same snapshot of the file. */
int ww_db_in_scratch(ww_db *db, const ww_scratch_limits *limits, ww_scratch_work *work,
                     void *context, ww_err *err)
{
    ww_db *scratch = ww_db_open_beside(db, err);
    bool failed = !scratch || ww_sql_script(scratch, "PRAGMA foreign_keys = OFF", err) ||
                  ww_db_begin_read(scratch, err) || copy_history(scratch, err) ||
                  ww_overlay_table(scratch, "result", err) ||
                  ww_overlay_table(scratch, "kernel_list", err) ||
                  ww_overlay_table(scratch, "machine_code", err);
    int rc = failed ? -1 : work_within(scratch, limits, work, context, err);

    ww_db_close(scratch);
    return rc;
}
