/* Writers also hold a lock on a side file, from before BEGIN until after COMMIT. It makes them
 * queue without a timeout. And since checkpoints happen within COMMIT, it rules out the race
 * between a checkpoint and a commit that can corrupt a database in SQLite before 3.51.3. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <unistd.h>

#include "core/store/sql.h"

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

static int begin(ww_db *db, const char *outermost, ww_err *err)
{
    if (ww_sql_run(db, db->depth ? "SAVEPOINT nested" : outermost, NULL, err))
        return -1;
    db->depth++;
    return 0;
}

int ww_db_begin_read(ww_db *db, ww_err *err)
{
    return begin(db, "BEGIN", err);
}

int ww_db_begin_write(ww_db *db, ww_err *err)
{
    if (!db->depth && !db->in_memory && lock(db, err))
        return -1;
    int rc = begin(db, "BEGIN IMMEDIATE", err);
    if (!db->depth)
        unlock(db);
    return rc;
}

int ww_db_end(ww_db *db, int outcome, ww_err *err)
{
    bool nested = --db->depth > 0;

    if (!outcome)
        outcome = ww_sql_run(db, nested ? "RELEASE nested" : "COMMIT", NULL, err);
    /* This fails only where SQLite has rolled back by itself, as it does on a full disk. */
    if (outcome)
        sqlite3_exec(db->sqlite, nested ? "ROLLBACK TO nested; RELEASE nested" : "ROLLBACK", NULL,
                     NULL, NULL);
    if (!nested)
        unlock(db);
    return outcome;
}
