/* A scratch database shows a snapshot of a stored one, and keeps in memory whatever is written to
 * it. It copies the commits, runs, series and changes, but not the results, their samples or their
 * kernels. It takes no write lock, so it neither waits for writers nor delays them, and the file
 * may be read-only. */
#ifndef WW_SERVER_STORE_SCRATCH_H
#define WW_SERVER_STORE_SCRATCH_H

#include "core/db/db.h"

/* 0 for no limit. Past one, the statement at hand fails, and so does the work. */
typedef struct {
    double cpu_seconds;
    int megabytes; /* of the memory that the work adds */
} ww_scratch_limits;

typedef int ww_scratch_work(ww_db *scratch, void *context, ww_err *err);

/* Calls `work` within a transaction on a scratch database for the file of `db`. Returns what `work`
 * does, or -1. */
int ww_db_in_scratch(ww_db *db, const ww_scratch_limits *limits, ww_scratch_work *work,
                     void *context, ww_err *err);

#endif
