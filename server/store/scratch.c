#include "server/store/scratch.h"

#include <time.h>

#include "core/base/alloc.h"
#include "server/store/snapshot_vfs.h"

enum {
    STEPS_BETWEEN_LOOKS = 2000
};

typedef struct {
    sqlite3 *sqlite;
    const ww_scratch_limits *limits;
    double started;
    bool out_of_time, out_of_memory;
} meter;

/* Not the time of day, so that a busy machine refuses nothing that an idle one would do. */
static double cpu_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_THREAD_CPUTIME_ID, &now);
    return (double)now.tv_sec + (double)now.tv_nsec / 1e9;
}

static int is_past_limit(void *context)
{
    meter *used = context;
    const ww_scratch_limits *limits = used->limits;
    int cached = 0, highest;

    sqlite3_db_status(used->sqlite, SQLITE_DBSTATUS_CACHE_USED, &cached, &highest, false);
    used->out_of_memory |= limits->megabytes && cached >> 20 >= limits->megabytes;
    used->out_of_time |= limits->cpu_seconds && cpu_seconds() - used->started > limits->cpu_seconds;
    return used->out_of_memory || used->out_of_time;
}

static int work_within(ww_db *scratch, const ww_scratch_limits *limits, ww_scratch_work *work,
                       void *context, ww_err *err)
{
    meter used = {scratch->sqlite, limits, cpu_seconds()};

    sqlite3_progress_handler(scratch->sqlite, STEPS_BETWEEN_LOOKS, is_past_limit, &used);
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

static int connect_to(const sqlite3_vfs *vfs, ww_db *scratch, ww_err *err)
{
    int64_t is_wal;

    if (sqlite3_open_v2("scratch", &scratch->sqlite, SQLITE_OPEN_READWRITE | SQLITE_OPEN_NOMUTEX,
                        vfs->zName) != SQLITE_OK)
        return ww_sql_fail(scratch, err);
    sqlite3_db_config(scratch->sqlite, SQLITE_DBCONFIG_NO_CKPT_ON_CLOSE, 1, NULL);
    if (ww_sql_script(scratch, "PRAGMA cache_spill = OFF; PRAGMA temp_store = MEMORY", err) ||
        ww_sql_int(scratch, "SELECT journal_mode = 'wal' FROM pragma_journal_mode", NULL, &is_wal,
                   err))
        return -1;
    return is_wal ? 0 : ww_sql_script(scratch, "PRAGMA journal_mode = MEMORY", err);
}

int ww_db_in_scratch(ww_db *db, const ww_scratch_limits *limits, ww_scratch_work *work,
                     void *context, ww_err *err)
{
    sqlite3_vfs *vfs = ww_snapshot_vfs_take(db, err);

    if (!vfs)
        return -1;
    ww_db *scratch = ww_alloc(1, sizeof *scratch);
    *scratch = (ww_db){.path = ww_strdup(db->path), .lock_fd = -1, .in_memory = true};
    int rc = connect_to(vfs, scratch, err) || ww_db_begin_write(scratch, err)
                 ? -1
                 : work_within(scratch, limits, work, context, err);
    ww_db_close(scratch); /* which rolls back */
    ww_snapshot_vfs_release(vfs);
    return rc;
}
