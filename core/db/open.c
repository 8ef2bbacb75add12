/* Opening a database: making sure that it is ours, and creating it if it is new. */
#include <errno.h>
#include <libgen.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/vfs.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/db/schema.h"
#include "core/db/sql.h"

/* WAL mode needs shared memory between all users of the file, which hosts on a network lack. */
static int refuse_network_mount(const char *path, ww_err *err)
{
    static const struct {
        uint32_t magic;
        const char *name;
    } remote[] = {{0x6969, "NFS"},        {0xff534d42, "SMB"},  {0xfe534d42, "SMB"},
                  {0x0bd00bd0, "Lustre"}, {0x47504653, "GPFS"}, {0x00c36400, "Ceph"}};
    char *copy = ww_strdup(path);
    struct statfs mount;
    bool known = !statfs(path, &mount) || !statfs(dirname(copy), &mount);

    free(copy);
    for (size_t i = 0; known && i < WW_COUNT(remote); i++)
        if ((uint32_t)mount.f_type == remote[i].magic)
            return WW_FAIL(err,
                           "database '%s' is on %s, where SQLite cannot keep it safe; give --db a "
                           "path on a local disk, and bring other machines' runs to it as JSON",
                           path, remote[i].name);
    return 0;
}

static int check_path(const char *path, ww_db_mode mode, ww_err *err)
{
    struct stat info;

    if (!stat(path, &info)) {
        if (!S_ISREG(info.st_mode))
            return WW_FAIL(err, "cannot open database '%s': it is %s", path,
                           S_ISDIR(info.st_mode) ? "a folder" : "not a regular file");
        if (info.st_size == 1) /* SQLite would take it for empty, and overwrite it */
            return WW_FAIL(err, "'%s' is not a warpwatch database", path);
    } else if (errno != ENOENT || mode != WW_DB_CREATE) {
        return WW_FAIL(err, "cannot open database '%s': %s", path, strerror(errno));
    } else if (ww_make_parents(path, err)) {
        return -1;
    }
    return refuse_network_mount(path, err);
}

/* On a read-only mount SQLite cannot create its side files. It does not need them there, because
 * nothing can write to the database. */
static bool is_frozen(const char *path)
{
    char *wal = ww_format("%s-wal", path);
    bool frozen = access(path, W_OK) && errno == EROFS && access(wal, F_OK);

    free(wal);
    return frozen;
}

/* The path is always turned into a URI, so that SQLite never mistakes a file name for a URI or for
 * ":memory:". */
static char *uri_of(const char *path)
{
    ww_buf uri = {0};

    ww_buf_puts(&uri, *path == '/' ? "file://" : "file:./");
    for (const char *c = path; *c; c++)
        ww_buf_printf(&uri, strchr("%?#", *c) ? "%%%02x" : "%c", *c);
    ww_buf_puts(&uri, is_frozen(path) ? "?immutable=1" : "");
    return ww_buf_take(&uri);
}

static int connect_to_file(ww_db *db, ww_db_mode mode, ww_err *err)
{
    int flags = SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX |
                (mode == WW_DB_READ_ONLY ? SQLITE_OPEN_READONLY : SQLITE_OPEN_READWRITE) |
                (mode == WW_DB_CREATE ? SQLITE_OPEN_CREATE : 0);
    char *uri = uri_of(db->path);
    int code = sqlite3_open_v2(uri, &db->sqlite, flags, NULL);

    free(uri);
    if (code != SQLITE_OK)
        return ww_sql_fail(db, err);
    sqlite3_busy_timeout(db->sqlite, WW_BUSY_TIMEOUT_MS);
    sqlite3_db_config(db->sqlite, SQLITE_DBCONFIG_DQS_DML, 0, NULL);
    return ww_sql_script(db,
                         "PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;"
                         "PRAGMA journal_size_limit = 67108864; PRAGMA temp_store = MEMORY",
                         err);
}

/* Another process may have called ww_db_remove_if_unused before this one had a lock on the file. */
static bool was_removed(const ww_db *db)
{
    int moved = 0;

    if (db->sqlite)
        sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_HAS_MOVED, &moved);
    return moved;
}

static int open_file(ww_db *db, const ww_schema *schema, ww_db_mode mode, ww_err *err)
{
    int version = 0;

    if (check_path(db->path, mode, err) || connect_to_file(db, mode, err) ||
        ww_db_read_version(db, schema, &version, err))
        return -1;
    if (was_removed(db))
        return WW_FAIL(err, "cannot open database '%s': %s", db->path, strerror(ENOENT));
    if (mode == WW_DB_READ_ONLY || mode == WW_DB_AS_IT_IS ||
        (mode == WW_DB_EXISTING && version == ww_schema_version(schema)))
        return 0;
    return ww_db_install_schema(db, schema, err);
}

static int open_memory(ww_db *db, const ww_schema *schema, ww_err *err)
{
    db->in_memory = true;
    if (sqlite3_open_v2(":memory:", &db->sqlite,
                        SQLITE_OPEN_READWRITE | SQLITE_OPEN_URI | SQLITE_OPEN_NOMUTEX,
                        NULL) != SQLITE_OK)
        return ww_sql_fail(db, err);
    return ww_db_install_schema(db, schema, err);
}

ww_db *ww_db_open_as(const ww_schema *schema, const char *path, ww_db_mode mode, ww_err *err)
{
    ww_db *db = ww_alloc(1, sizeof *db);

    db->path = ww_strdup(path ? path : "in memory");
    db->lock_fd = -1;
    if (path ? open_file(db, schema, mode, err) : open_memory(db, schema, err)) {
        bool try_again = mode == WW_DB_CREATE && was_removed(db);

        err->kind = WW_ERR_STORAGE;
        ww_db_close(db);
        return try_again ? ww_db_open_as(schema, path, mode, err) : NULL;
    }
    db->version = ww_schema_version(schema);
    return db;
}

ww_db *ww_db_open(const char *path, ww_db_mode mode, ww_err *err)
{
    ww_schema schema = ww_current_schema();

    return ww_db_open_as(&schema, path, mode, err);
}

ww_db *ww_db_open_in_memory(ww_err *err)
{
    return ww_db_open(NULL, WW_DB_CREATE, err);
}

ww_db *ww_db_open_beside(const ww_db *stored, ww_err *err)
{
    ww_db *db = ww_db_open_in_memory(err);

    if (!db)
        return NULL;
    char *uri = uri_of(stored->path);
    sqlite3_busy_timeout(db->sqlite, WW_BUSY_TIMEOUT_MS);
    if (ww_sql_script(db, "PRAGMA temp_store = MEMORY", err) ||
        ww_sql_run(db, "ATTACH ?1 || iif(instr(?1, '?'), '&', '?') || 'mode=ro' AS stored",
                   WW_ARGS(ww_arg_text(uri)), err)) {
        ww_db_close(db);
        db = NULL;
    }
    free(uri);
    return db;
}

/* Leaving WAL mode succeeds only for the sole connection, and removes the log and its index. The
 * exclusive lock then keeps other processes waiting until they can see that the file is gone. */
void ww_db_remove_if_unused(ww_db *db)
{
    const char *path = sqlite3_db_filename(db->sqlite, "main");
    char *lock = ww_format("%s-lock", path);
    int64_t rows;
    ww_err ignored;

    sqlite3_busy_timeout(db->sqlite, 0);
    if (!ww_sql_script(
            db, "PRAGMA locking_mode = EXCLUSIVE; PRAGMA journal_mode = MEMORY; BEGIN EXCLUSIVE",
            &ignored) &&
        !ww_sql_int(db,
                    "SELECT (SELECT count(*) FROM run) + (SELECT count(*) FROM setting)"
                    " + (SELECT count(*) FROM floor)",
                    NULL, &rows, &ignored) &&
        !rows) {
        unlink(lock);
        unlink(path);
    }
    free(lock);
}

void ww_db_set_author(ww_db *db, const char *name)
{
    db->author = name;
}

void ww_db_close(ww_db *db)
{
    if (!db)
        return;
    for (size_t i = 0; i < db->statements.count; i++)
        sqlite3_finalize(db->statements.at[i]);
    sqlite3_close(db->sqlite);
    if (db->lock_fd >= 0)
        close(db->lock_fd);
    free(db->statements.at);
    free(db->path);
    free(db);
}
