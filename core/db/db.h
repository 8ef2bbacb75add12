/* The SQLite database (schema.sql). This folder has what storing a run needs, and server/store has
 * the other statements. A ww_db is for one thread at a time, but any number of them may share a
 * file. */
#ifndef WW_CORE_DB_DB_H
#define WW_CORE_DB_DB_H

#include "core/run/run.h"

#define WW_DEFAULT_DB "warpwatch.db"

typedef struct ww_db ww_db;

/* Ids of rows. */
typedef struct {
    int64_t *at;
    size_t count;
} ww_ids;

typedef enum {
    WW_DB_EXISTING,  /* a missing file is an error, so that a mistyped path is noticed */
    WW_DB_CREATE,    /* also proves that the database can be written */
    WW_DB_AS_IT_IS,  /* an existing one, which is not migrated */
    WW_DB_READ_ONLY, /* likewise, and SQLite refuses to write to it */
} ww_db_mode;

/* Refuses, untouched, a file that is not a warpwatch database or has a newer schema. An older
 * schema is migrated. */
ww_db *ww_db_open(const char *path, ww_db_mode mode, ww_err *err);

/* An empty database that lasts until it is closed. */
ww_db *ww_db_open_in_memory(ww_err *err);

/* An empty database in memory, with the file of `stored` attached read-only as "stored". */
ww_db *ww_db_open_beside(const ww_db *stored, ww_err *err);

/* Removes the database's files if it has no run or setting and no other connection. Afterwards `db`
 * may only be closed. */
void ww_db_remove_if_unused(ww_db *db);

/* Accepts NULL. */
void ww_db_close(ww_db *db);

/* The name that is recorded with the runs and the triage that this connection stores, or NULL. The
 * text is borrowed until the connection is closed. */
void ww_db_set_author(ww_db *db, const char *name);

/* Every function that takes a ww_db is atomic by itself. A transaction groups several calls. A
 * reader sees one snapshot, and a writer waits until the previous one is done. Transactions nest,
 * but a write cannot begin inside a read.
 *
 * Pass the outcome of the work to ww_db_end, which commits for 0 and rolls back for anything else.
 * It returns that outcome, or -1 if the commit fails. Call it only after a begin that succeeded. */
int ww_db_begin_read(ww_db *db, ww_err *err);
int ww_db_begin_write(ww_db *db, ww_err *err);
int ww_db_end(ww_db *db, int outcome, ww_err *err);

/* Ends a write and begins a read, without letting another writer in between. If `outcome` or this
 * call fails, no transaction is left open. */
int ww_db_end_and_begin_read(ww_db *db, int outcome, ww_err *err);

/* Stores all the runs or none, and queues their series for analysis. `added`, unless NULL, counts
 * those that were not there already. A known id with other content fails as WW_ERR_CONFLICT,
 * and so do ancestors that contradict the stored history, and a run of another project. */
int ww_db_add_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err);

/* As ww_db_add_runs, but it also adopts two of the decisions in an export: that a run is excluded,
 * and who pushed it. */
int ww_db_add_exported_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err);

/* The row of the run with this id, or 0. */
int ww_db_find_run(ww_db *db, const char *uid, int64_t *id, ww_err *err);

/* Appends the row id of each run. All of them must have been stored. */
int ww_db_find_runs(ww_db *db, const ww_runs *runs, ww_ids *ids, ww_err *err);

#endif
