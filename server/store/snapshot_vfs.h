/* A file system for SQLite that shows another connection's snapshot as a file that nobody else
 * uses. Every lock is granted and every write refused, so a transaction on it works as long as its
 * pages stay in the cache. For the store alone. */
#ifndef WW_SERVER_STORE_SNAPSHOT_VFS_H
#define WW_SERVER_STORE_SNAPSHOT_VFS_H

#include "core/db/sql.h"

/* Begins a read transaction on `db`, which lasts until the result is released. NULL on failure. */
sqlite3_vfs *ww_snapshot_vfs_take(ww_db *db, ww_err *err);

/* Close its connection first. */
void ww_snapshot_vfs_release(sqlite3_vfs *vfs);

#endif
