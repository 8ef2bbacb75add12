/* Read-only SQL within limits. Each query runs in a process of its own, because SQLite cannot be
 * interrupted within one call of a function and limits memory only for a whole process. */
#ifndef WW_SERVER_QUERY_QUERY_H
#define WW_SERVER_QUERY_QUERY_H

#include <jansson.h>

#include <warpwatch/error.h>

#define WW_QUERY_SECONDS 10
#define WW_QUERY_ROWS 100000
#define WW_QUERY_MEGABYTES 256

enum {
    WW_QUERY_MOST_SQL = 100000, /* bytes */
    WW_QUERIES_AT_ONCE = 4,     /* in one program; more wait their turn */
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
    WW_QUERY_BUSY,        /* other queries kept it waiting for all of its time */
};

/* Brings the analysis up to date, and sets `answer` to {columns, rows, truncated}. Too many rows
 * are no failure: the answer holds the first and is marked truncated. Returns 0, one of the codes
 * above, or -1. Any thread may call it, but not within a write transaction. */
int ww_query_run(const ww_query *query, json_t **answer, ww_err *err);

#endif
