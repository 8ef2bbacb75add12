#include "server/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/db/sql.h"

/* A copy is made in a folder with this in its name, whose file "lock" is locked meanwhile. */
#define WORK_INFIX ".warpwatch-tmp-"

static bool stat_with_suffix(const char *path, const char *suffix, struct stat *info)
{
    char *name = ww_format("%s%s", path, suffix);
    bool exists = !stat(name, info);

    free(name);
    return exists;
}

static bool is_part_of(const char *database, const struct stat *file)
{
    static const char *const suffixes[] = {"", "-wal", "-shm", "-lock"};
    struct stat part;

    for (size_t i = 0; i < WW_COUNT(suffixes); i++)
        if (stat_with_suffix(database, suffixes[i], &part) && part.st_dev == file->st_dev &&
            part.st_ino == file->st_ino)
            return true;
    return false;
}

static int check_destination(const char *database, const char *path, bool replace, ww_err *err)
{
    struct stat info;

    if (!stat(path, &info)) {
        if (!S_ISREG(info.st_mode))
            return WW_FAIL(err, "it is %s; name a file",
                           S_ISDIR(info.st_mode) ? "a folder" : "not a regular file");
        if (is_part_of(database, &info))
            return WW_FAIL(err, "it is the database itself");
        if (!replace)
            return WW_FAIL(err, "it exists; --force replaces it");
    }
    /* SQLite would apply that log to the copy, and so corrupt it. */
    if (stat_with_suffix(path, "-wal", &info))
        return WW_FAIL(
            err, "'%s-wal' exists, so a database of that name is in use or was not closed", path);
    return ww_make_parents(path, err);
}

static int sync_folder_of(const char *path, ww_err *err)
{
    char *copy = ww_strdup(path);
    int fd = open(dirname(copy), O_RDONLY | O_DIRECTORY | O_CLOEXEC), rc = 0;

    /* A folder may be closed to reading, and some file systems cannot sync one. */
    if (fd >= 0 && fsync(fd) && errno != EINVAL)
        rc = WW_FAIL(err, "%s", strerror(errno));
    if (fd >= 0)
        close(fd);
    free(copy);
    return rc;
}

/* Returns the locked descriptor, or -1. */
static int lock_work_folder(const char *work, int flags)
{
    char *path = ww_format("%s/lock", work);
    int fd = open(path, O_RDWR | O_CLOEXEC | flags, 0600);

    free(path);
    /* Where the file system has no locks, a backup goes on without one, and nothing is removed. */
    if (fd >= 0 && flock(fd, LOCK_EX | LOCK_NB) && !(flags & O_CREAT)) {
        close(fd);
        return -1;
    }
    return fd;
}

/* Removes what killed backups have left beside `path`, whatever those were to be called. */
static void remove_abandoned_work(const char *path)
{
    char *copy = ww_strdup(path), *folder = dirname(copy);
    ww_strings names = {0};

    ww_list_folder(folder, &names, &(ww_err){0});
    for (size_t i = 0; i < names.count; i++) {
        char *work = ww_format("%s/%s", folder, names.at[i]);
        int lock = strstr(names.at[i], WORK_INFIX) ? lock_work_folder(work, 0) : -1;

        if (lock >= 0) {
            close(lock);
            ww_remove_tree(work);
        }
        free(work);
    }
    ww_strings_free(&names);
    free(copy);
}

/* SQLite says only "disk I/O error" for a quota or a size limit, and forgets the cause. Asking for
 * the space again shows it. */
static int explain_failed_copy(ww_db *db, int fd, ww_err *err)
{
    int code = sqlite3_errcode(db->sqlite);
    int64_t bytes;
    ww_err ignored;

    ww_err_set(err, WW_ERR_STORAGE, "%s", sqlite3_errmsg(db->sqlite));
    if ((code != SQLITE_IOERR && code != SQLITE_FULL) ||
        ww_sql_int(db, "SELECT page_count * page_size FROM pragma_page_count, pragma_page_size",
                   NULL, &bytes, &ignored))
        return -1;
    int cause = posix_fallocate(fd, 0, bytes);
    if (cause)
        ww_err_set(err, WW_ERR_STORAGE, "%s; the copy needs up to %.1f MB", strerror(cause),
                   (double)bytes / 1e6);
    return -1;
}

/* The copy gets the permissions of the database. */
static int copy_and_rename(ww_db *db, const char *temporary, const char *path, ww_err *err)
{
    int fd = open(temporary, O_RDWR | O_CREAT | O_EXCL | O_CLOEXEC, 0600), rc = 0;
    struct stat source;

    if (fd < 0)
        return WW_FAIL(err, "%s", strerror(errno));
    if (ww_sql_run(db, "VACUUM INTO ?", WW_ARGS(ww_arg_text(temporary)), err))
        rc = explain_failed_copy(db, fd, err);
    if (!rc && !stat(sqlite3_db_filename(db->sqlite, "main"), &source))
        fchmod(fd, source.st_mode & 0666);
    if (!rc && (fsync(fd) || rename(temporary, path)))
        rc = WW_FAIL(err, "%s", strerror(errno));
    close(fd);
    return rc;
}

static int write_copy(ww_db *db, const char *path, ww_err *err)
{
    /* With ./ in front, SQLite never mistakes a file name for a URI. */
    char *work = ww_format("%s%s" WORK_INFIX "XXXXXX", *path == '/' ? "" : "./", path);
    int lock = mkdtemp(work) ? lock_work_folder(work, O_CREAT) : -1;
    int rc = lock < 0 ? WW_FAIL(err, "%s", strerror(errno)) : 0;
    char *temporary = ww_format("%s/copy", work);

    if (!rc) {
        rc = copy_and_rename(db, temporary, path, err);
        close(lock);
    }
    ww_remove_tree(work);
    free(temporary);
    free(work);
    return rc ? -1 : sync_folder_of(path, err);
}

int ww_db_back_up(ww_db *db, const char *path, bool replace, ww_err *err)
{
    const char *database = sqlite3_db_filename(db->sqlite, "main");

    remove_abandoned_work(path);
    if (check_destination(database, path, replace, err) || write_copy(db, path, err))
        return WW_FAIL_IN(err, "cannot back '%s' up to '%s'", db->path, path);
    return 0;
}
