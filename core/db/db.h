/* The SQLite database (schema.sql). Every statement that reads or writes its tables lives in this
 * folder. A ww_db serves one thread at a time; any number of them may share a file. */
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

/* Likewise, with the file of `stored` attached for reading, under the name "stored". */
ww_db *ww_db_open_beside(const ww_db *stored, ww_err *err);

/* Removes the database's files if it has no run or setting and no other connection. Afterwards `db`
 * may only be closed. */
void ww_db_remove_if_unused(ww_db *db);

/* Accepts NULL. */
void ww_db_close(ww_db *db);

/* The name that is recorded with the runs and the triage that this connection stores, or NULL. The
 * text is borrowed until the connection is closed. */
void ww_db_set_author(ww_db *db, const char *name);

/* Every function of the store is atomic by itself; these group several. Readers see one snapshot
 * and writers wait their turn. Transactions nest, but not a write inside a read.
 *
 * Pass the outcome of the work to ww_db_end: it commits for 0 and rolls back for anything else.
 * It returns that outcome, or -1 if the commit fails. Call it only after a begin that succeeded. */
int ww_db_begin_read(ww_db *db, ww_err *err);
int ww_db_begin_write(ww_db *db, ww_err *err);
int ww_db_end(ww_db *db, int outcome, ww_err *err);

/* Ends a write, and begins a read of just what it left: no writer comes between. After
 * a failure, here or in `outcome`, no transaction is open. */
int ww_db_end_and_begin_read(ww_db *db, int outcome, ww_err *err);

/* Stores all the runs or none, and queues their series for analysis. `added`, unless NULL, counts
 * those that were not there already. A known id with other content fails as WW_ERR_CONFLICT,
 * and so do ancestors that contradict the stored history, and a run of another project. */
int ww_db_add_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err);

/* Likewise, but a run whose decisions say so is excluded, and keeps the name of who pushed it. */
int ww_db_add_exported_runs(ww_db *db, const ww_runs *runs, size_t *added, ww_err *err);

/* The row of the run with this id, or 0. */
int ww_db_find_run(ww_db *db, const char *uid, int64_t *id, ww_err *err);

/* Appends the row of each of the runs, which have been stored. */
int ww_db_find_runs(ww_db *db, const ww_runs *runs, ww_ids *ids, ww_err *err);

#endif
