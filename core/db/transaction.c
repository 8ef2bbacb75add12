/* A writer also holds a lock on a side file, from before BEGIN until after COMMIT. This lets
 * writers wait for each other without a timeout. Checkpoints happen within COMMIT, so the lock also
 * rules out the race between a checkpoint and a commit that can corrupt a database in SQLite before
 * 3.51.3. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/db/sql.h"

enum {
    WAL_RETRY_MS = 5
};

static int lock(ww_db *db, ww_err *err)
{
    char *path = ww_format("%s-lock", sqlite3_db_filename(db->sqlite, "main"));
    int rc = 0;

    if (db->lock_fd < 0) /* reading suffices, so the file may belong to another user */
        db->lock_fd = open(path, O_RDONLY | O_CREAT | O_CLOEXEC, 0666);
    if (db->lock_fd < 0 || TEMP_FAILURE_RETRY(flock(db->lock_fd, LOCK_EX)))
        rc = WW_FAIL_AS(err, WW_ERR_STORAGE, "cannot write to database '%s': cannot lock '%s': %s",
                        db->path, path, strerror(errno));
    free(path);
    return rc;
}

static void unlock(ww_db *db)
{
    if (db->lock_fd >= 0)
        flock(db->lock_fd, LOCK_UN);
}

static int take_is_wal(sqlite3_stmt *row, void *is_wal, ww_err *err)
{
    (void)err;
    *(bool *)is_wal = ww_same_text(ww_column_text(row, 0), "wal");
    return 0;
}

/* This pragma can fail as busy without waiting, while another process reads the file. */
static int switch_to_wal(ww_db *db, ww_err *err)
{
    bool is_wal = false;

    for (int waited = 0;
         ww_sql_each(db, "PRAGMA journal_mode = WAL", NULL, take_is_wal, &is_wal, err);
         waited += WAL_RETRY_MS) {
        if (sqlite3_errcode(db->sqlite) != SQLITE_BUSY || waited >= WW_BUSY_TIMEOUT_MS)
            return -1;
        sqlite3_sleep(WAL_RETRY_MS);
    }
    return is_wal ? 0
                  : WW_FAIL_AS(err, WW_ERR_STORAGE,
                               "database '%s': its file system cannot do WAL mode", db->path);
}

/* A new file is not in WAL mode yet, and neither is a backup. A new file first gets auto_vacuum,
 * which lets pruning shrink it and cannot be turned on later. The cache is enlarged because storing
 * a run touches one page for each of its series. */
static int get_ready_to_write(ww_db *db, ww_err *err)
{
    int64_t pages;

    if (db->ready_to_write)
        return 0;
    if (ww_sql_int(db, "PRAGMA page_count", NULL, &pages, err) ||
        (!pages && ww_sql_script(db, "PRAGMA auto_vacuum = INCREMENTAL", err)) ||
        switch_to_wal(db, err) || ww_sql_script(db, "PRAGMA cache_size = -16384", err))
        return -1;
    db->ready_to_write = true;
    return 0;
}

/* SQLite rolls back by itself on some errors, such as a full disk. If the work went on, its later
 * statements would be stored without the earlier ones. */
static int require_transaction(ww_db *db, ww_err *err)
{
    if (sqlite3_get_autocommit(db->sqlite))
        return WW_FAIL_AS(err, WW_ERR_STORAGE,
                          "database '%s': an earlier error has undone this transaction", db->path);
    return 0;
}

static int begin(ww_db *db, const char *outermost, ww_err *err)
{
    if ((db->depth && require_transaction(db, err)) ||
        ww_sql_run(db, db->depth ? "SAVEPOINT nested" : outermost, NULL, err))
        return -1;
    db->depth++;
    return 0;
}

int ww_db_begin_read(ww_db *db, ww_err *err)
{
    return begin(db, "BEGIN", err);
}

/* A newer warpwatch may have migrated the file since it was opened. */
static int require_same_version(ww_db *db, ww_err *err)
{
    int64_t version;

    if (ww_sql_int(db, "PRAGMA user_version", NULL, &version, err))
        return -1;
    if (db->version && version != db->version)
        return WW_FAIL_AS(err, WW_ERR_STORAGE,
                          "database '%s' has just been given schema version %d; upgrade warpwatch",
                          db->path, (int)version);
    return 0;
}

int ww_db_begin_write(ww_db *db, ww_err *err)
{
    if (db->depth)
        return begin(db, NULL, err);
    if ((!db->in_memory && (lock(db, err) || get_ready_to_write(db, err))) ||
        begin(db, "BEGIN IMMEDIATE", err)) {
        unlock(db);
        return -1;
    }
    return require_same_version(db, err) ? ww_db_end(db, -1, err) : 0;
}

static int finish(ww_db *db, int outcome, ww_err *err)
{
    bool nested = --db->depth > 0;

    if (!outcome)
        outcome = require_transaction(db, err);
    if (!outcome)
        outcome = ww_sql_run(db, nested ? "RELEASE nested" : "COMMIT", NULL, err);
    if (outcome) /* this fails only where SQLite has rolled back by itself */
        sqlite3_exec(db->sqlite, nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", NULL,
                     NULL, NULL);
    return outcome;
}

int ww_db_end(ww_db *db, int outcome, ww_err *err)
{
    outcome = finish(db, outcome, err);
    if (!db->depth)
        unlock(db);
    return outcome;
}

int ww_db_end_and_begin_read(ww_db *db, int outcome, ww_err *err)
{
    bool outermost = db->depth == 1;
    int rc = finish(db, outcome, err) || ww_db_begin_read(db, err) ? -1 : 0;

    /* The snapshot is taken by the first statement that reads. */
    if (!rc && require_same_version(db, err))
        rc = finish(db, -1, err);
    if (outermost)
        unlock(db);
    return rc;
}
