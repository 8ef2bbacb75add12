/* A snapshot in WAL mode is three things (sqlite.org/walformat.html): the database file, the WAL,
 * and the index in shared memory whose header says how much of the WAL counts. As long as the
 * source connection holds its read transaction, SQLite keeps every byte that the snapshot needs in
 * place. So the two files are read through that connection's own handles, and the index is copied,
 * with the header that it had then. Nothing here can write to any of the three. */
#include "server/store/snapshot_vfs.h"

#include <stdatomic.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

enum {
    INDEX_HEADER_SIZE = 96, /* both of its copies; every commit changes them */
    INDEX_REGION_SIZE = 32768,
};

typedef struct {
    sqlite3_vfs vfs;
    char name[32];
    ww_db *source;
    sqlite3_file *database, *wal; /* the source's; it has no WAL in other modes, or if frozen */
    struct {
        void **at;
        size_t count;
    } regions; /* of the index */
} snapshot;

typedef struct {
    sqlite3_file file;
    snapshot *owner;
    sqlite3_file *source; /* NULL for an empty file */
} view;

static int read_bytes(sqlite3_file *file, void *bytes, int size, sqlite3_int64 offset)
{
    sqlite3_file *source = ((view *)file)->source;

    if (source)
        return source->pMethods->xRead(source, bytes, size, offset);
    memset(bytes, 0, (size_t)size);
    return SQLITE_IOERR_SHORT_READ;
}

static int tell_size(sqlite3_file *file, sqlite3_int64 *size)
{
    sqlite3_file *source = ((view *)file)->source;

    *size = 0;
    return source ? source->pMethods->xFileSize(source, size) : SQLITE_OK;
}

/* NULL where the index has no such region. */
static const void *shared_region(const snapshot *taken, int number)
{
    volatile void *region = NULL;

    if (taken->wal)
        taken->database->pMethods->xShmMap(taken->database, number, INDEX_REGION_SIZE, 0, &region);
    return (const void *)region;
}

/* Writers only add entries for later frames, so a region may be copied when it is first needed. */
static void *own_region(snapshot *taken, int number)
{
    while (taken->regions.count <= (size_t)number) {
        const void *shared = shared_region(taken, (int)taken->regions.count);
        void *copy = *WW_PUSH(&taken->regions) = ww_alloc(INDEX_REGION_SIZE, 1);

        if (shared)
            memcpy(copy, shared, INDEX_REGION_SIZE);
    }
    return taken->regions.at[number];
}

static int map_region(sqlite3_file *file, int number, int size, int extend, volatile void **region)
{
    (void)extend;
    *region = own_region(((view *)file)->owner, number);
    return size == INDEX_REGION_SIZE ? SQLITE_OK : SQLITE_IOERR_SHMMAP;
}

static int refuse_write(sqlite3_file *file, const void *bytes, int size, sqlite3_int64 offset)
{
    (void)file, (void)bytes, (void)size, (void)offset;
    return SQLITE_READONLY;
}

static int refuse_truncate(sqlite3_file *file, sqlite3_int64 size)
{
    return refuse_write(file, NULL, 0, size);
}

static int answer_zero(sqlite3_file *file)
{
    (void)file;
    return 0;
}

static int grant(sqlite3_file *file, int what)
{
    (void)file, (void)what;
    return SQLITE_OK;
}

static int grant_index_lock(sqlite3_file *file, int first, int count, int flags)
{
    (void)first, (void)count;
    return grant(file, flags);
}

static int deny_reservation(sqlite3_file *file, int *reserved)
{
    *reserved = false;
    return answer_zero(file);
}

static int know_no_control(sqlite3_file *file, int operation, void *argument)
{
    (void)file, (void)operation, (void)argument;
    return SQLITE_NOTFOUND;
}

static void skip_barrier(sqlite3_file *file)
{
    (void)file;
}

static const sqlite3_io_methods view_methods = {
    .iVersion = 2,
    .xClose = answer_zero,
    .xRead = read_bytes,
    .xWrite = refuse_write,
    .xTruncate = refuse_truncate,
    .xSync = grant,
    .xFileSize = tell_size,
    .xLock = grant,
    .xUnlock = grant,
    .xCheckReservedLock = deny_reservation,
    .xFileControl = know_no_control,
    .xSectorSize = answer_zero,
    .xDeviceCharacteristics = answer_zero,
    .xShmMap = map_region,
    .xShmLock = grant_index_lock,
    .xShmBarrier = skip_barrier,
    .xShmUnmap = grant,
};

static int open_view(sqlite3_vfs *vfs, const char *name, sqlite3_file *file, int flags, int *opened)
{
    snapshot *taken = (snapshot *)vfs;

    (void)name;
    file->pMethods = NULL;
    if (!(flags & (SQLITE_OPEN_MAIN_DB | SQLITE_OPEN_WAL)))
        return SQLITE_CANTOPEN;
    *(view *)file =
        (view){{&view_methods}, taken, flags & SQLITE_OPEN_WAL ? taken->wal : taken->database};
    if (opened)
        *opened = flags;
    return SQLITE_OK;
}

static int find_wal_only(sqlite3_vfs *vfs, const char *name, int flags, int *exists)
{
    (void)flags;
    *exists = ((snapshot *)vfs)->wal && ww_same_text(strrchr(name, '-'), "-wal");
    return SQLITE_OK;
}

static int refuse_delete(sqlite3_vfs *vfs, const char *name, int sync)
{
    (void)vfs, (void)name, (void)sync;
    return SQLITE_READONLY;
}

static int keep_name(sqlite3_vfs *vfs, const char *name, int size, char *full)
{
    (void)vfs;
    snprintf(full, (size_t)size, "%s", name);
    return SQLITE_OK;
}

static void drop_regions(snapshot *taken)
{
    while (taken->regions.count)
        free(taken->regions.at[--taken->regions.count]);
}

static int take_wal(sqlite3_stmt *journal_mode, void *context, ww_err *err)
{
    snapshot *taken = context;

    (void)err;
    if (ww_same_text(ww_column_text(journal_mode, 0), "wal"))
        sqlite3_file_control(taken->source->sqlite, "main", SQLITE_FCNTL_JOURNAL_POINTER,
                             &taken->wal);
    return 0;
}

/* BEGIN alone would put off the snapshot until the first read. */
static int begin_reading(ww_db *db, ww_err *err)
{
    if (ww_db_begin_read(db, err))
        return -1;
    return ww_sql_run(db, "PRAGMA schema_version", NULL, err) ? ww_db_end(db, -1, err) : 0;
}

/* The copy is of the source's snapshot if no commit came from before that began until after the
 * copy was made. That takes microseconds, so it seldom has to be repeated. */
static int pin_wal_snapshot(snapshot *taken, ww_err *err)
{
    const void *header = shared_region(taken, 0);
    char before[INDEX_HEADER_SIZE];

    if (!header)
        return WW_FAIL_AS(err, WW_ERR_STORAGE, "database '%s': cannot read the index of its WAL",
                          taken->source->path);
    for (;;) {
        memcpy(before, header, sizeof before);
        if (begin_reading(taken->source, err))
            return -1;
        own_region(taken, 0);
        atomic_thread_fence(memory_order_seq_cst);
        if (!memcmp(before, header, sizeof before))
            return 0;
        drop_regions(taken);
        if (ww_db_end(taken->source, 0, err))
            return -1;
    }
}

static void register_vfs(snapshot *taken)
{
    snprintf(taken->name, sizeof taken->name, "snapshot-%p", (void *)taken);
    taken->vfs = *sqlite3_vfs_find(NULL); /* for its clock and its random numbers */
    taken->vfs.zName = taken->name;
    taken->vfs.szOsFile = sizeof(view);
    taken->vfs.xOpen = open_view;
    taken->vfs.xAccess = find_wal_only;
    taken->vfs.xDelete = refuse_delete;
    taken->vfs.xFullPathname = keep_name;
    sqlite3_vfs_register(&taken->vfs, false);
}

sqlite3_vfs *ww_snapshot_vfs_take(ww_db *db, ww_err *err)
{
    snapshot *taken = ww_alloc(1, sizeof *taken);

    taken->source = db;
    sqlite3_file_control(db->sqlite, "main", SQLITE_FCNTL_FILE_POINTER, &taken->database);
    if (ww_sql_each(db, "PRAGMA journal_mode", NULL, take_wal, taken, err) ||
        (taken->wal ? pin_wal_snapshot(taken, err) : begin_reading(db, err))) {
        free(taken->regions.at);
        free(taken);
        return NULL;
    }
    register_vfs(taken);
    return &taken->vfs;
}

void ww_snapshot_vfs_release(sqlite3_vfs *vfs)
{
    snapshot *taken = (snapshot *)vfs;
    ww_err ignored;

    sqlite3_vfs_unregister(vfs);
    ww_db_end(taken->source, -1, &ignored);
    drop_regions(taken);
    free(taken->regions.at);
    free(taken);
}
