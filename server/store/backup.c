#include "server/store/backup.h"

#include <errno.h>
#include <fcntl.h>
#include <libgen.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/db/sql.h"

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

/* Not ww_sql_fail, which would blame the database for the copy's disk. */
static int copy_into(ww_db *db, const char *empty_file, ww_err *err)
{
    if (!ww_sql_run(db, "VACUUM INTO ?", WW_ARGS(ww_arg_text(empty_file)), err))
        return 0;
    return WW_FAIL_AS(err, WW_ERR_STORAGE, "%s", sqlite3_errmsg(db->sqlite));
}

/* The copy is no more open to others than the database is. */
static int write_copy(ww_db *db, const char *database, const char *path, ww_err *err)
{
    /* With ./ in front, no name is taken for a URI. */
    char *temporary = ww_format("%s%s.XXXXXX.tmp", *path == '/' ? "" : "./", path);
    int fd = mkostemps(temporary, strlen(".tmp"), O_CLOEXEC);
    int rc = fd < 0 ? WW_FAIL(err, "%s", strerror(errno)) : copy_into(db, temporary, err);
    struct stat source;

    if (!rc && !stat(database, &source))
        fchmod(fd, source.st_mode & 0666);
    if (!rc && (fsync(fd) || rename(temporary, path)))
        rc = WW_FAIL(err, "%s", strerror(errno));
    if (fd >= 0)
        close(fd);
    if (fd >= 0 && rc)
        unlink(temporary);
    free(temporary);
    return rc ? -1 : sync_folder_of(path, err);
}

int ww_db_back_up(ww_db *db, const char *path, bool replace, ww_err *err)
{
    const char *database = sqlite3_db_filename(db->sqlite, "main");

    if (check_destination(database, path, replace, err) || write_copy(db, database, path, err))
        return WW_FAIL_IN(err, "cannot back '%s' up to '%s'", db->path, path);
    return 0;
}
