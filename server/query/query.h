/* Read-only SQL within limits. Each query runs in a process of its own, because SQLite cannot be
 * interrupted within one call of a function and limits memory only for a whole process. */
#ifndef WW_SERVER_QUERY_QUERY_H
#define WW_SERVER_QUERY_QUERY_H

#include <jansson.h>

#include "core/base/spool.h"

#define WW_QUERY_SECONDS 10
#define WW_QUERY_ROWS 100000
#define WW_QUERY_MEGABYTES 256

enum {
    WW_QUERY_MOST_SQL = 100000, /* bytes */
};

/* A limit of 0 is the default above. */
typedef struct {
    const char *db_path, *sql;
    double seconds;
    int rows;
    int megabytes;       /* to work in; the answer may take a quarter as much again */
    const char *program; /* the warpwatch program; NULL if this is it */
} ww_query;

enum {
    WW_QUERY_REFUSED = 1, /* the SQL is wrong, does more than read, or passed its time or memory */
};

/* Brings the analysis up to date, and sets `answer` to {columns, rows, truncated}. Too many rows
 * are no failure: the answer holds the first and is marked truncated. Returns 0, the code
 * above, or -1. Any thread may call it, but not within a write transaction. */
int ww_query_run(const ww_query *query, json_t **answer, ww_err *err);

/* Likewise, but appends the answer as JSON text, which takes no memory however large it is. */
int ww_query_spool(const ww_query *query, ww_spool *answer, ww_err *err);

#endif
