/* A scratch connection: it starts from a snapshot of a database and may write, but what it writes
 * stays in its own memory. It takes no write lock and copies no table, so it neither waits for
 * writers nor delays them, costs the same for any size of file, and works on a read-only one. */
#ifndef WW_SERVER_STORE_SCRATCH_H
#define WW_SERVER_STORE_SCRATCH_H

#include "core/db/db.h"

/* 0 for no limit. Past one, the statement at hand fails, and so does the work. */
typedef struct {
    double cpu_seconds;
    int megabytes; /* of the pages that it has changed */
} ww_scratch_limits;

typedef int ww_scratch_work(ww_db *scratch, void *context, ww_err *err);

/* Calls `work` within a write transaction of a scratch connection to the file of `db`, which must
 * be outside any transaction. Returns what `work` does, or -1. */
int ww_db_in_scratch(ww_db *db, const ww_scratch_limits *limits, ww_scratch_work *work,
                     void *context, ww_err *err);

#endif
