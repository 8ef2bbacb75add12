/* Running SQL, for core/db and server/store. A connection prepares each statement once and keeps
 * it, so pass values as arguments and never put them into the text. */
#ifndef WW_CORE_DB_SQL_H
#define WW_CORE_DB_SQL_H

#include <math.h>
#include <sqlite3.h>

#include "core/db/db.h"

enum {
    WW_BUSY_TIMEOUT_MS = 60000 /* for the locks of other programs, such as the sqlite3 shell */
};

struct ww_db {
    sqlite3 *sqlite;
    char *path;         /* as the user gave it, for messages */
    const char *author; /* see ww_db_set_author */
    int lock_fd;        /* the side file that writers lock; -1 until the first write */
    bool in_memory, ready_to_write;
    int version; /* of its schema; 0 while it is being opened */
    int depth;   /* of nested transactions */
    struct {
        sqlite3_stmt **at;
        size_t count;
    } statements;
};

/* A condition on a row's benchmark. A name such as "fill<int[4]>" holds the characters of a
 * pattern, and must still match itself. */
#define WW_SQL_BENCHMARK_MATCHES(pattern) "(benchmark = " pattern " OR benchmark GLOB " pattern ")"

/* A condition on a row of the table state. A floor that was set for "scan" still holds after that
 * benchmark has become "PROGRAM/scan". */
#define WW_SQL_FLOOR_APPLIES(pattern)                                                              \
    "(" WW_SQL_BENCHMARK_MATCHES(pattern) " OR plain_name = " pattern                              \
                                          " OR plain_name GLOB " pattern ")"

/* A condition on rows of state, of series, and of floor or metric_direction; and the clause that
 * leaves the row that wins. */
#define WW_SQL_SETTING_APPLIES                                                                     \
    WW_SQL_FLOOR_APPLIES("pattern") " AND (metric = metric_pattern OR metric GLOB metric_pattern)"
#define WW_SQL_NARROWEST_SETTING                                                                   \
    " ORDER BY metric_pattern = '*', length(metric_pattern) DESC, metric_pattern DESC,"            \
    " pattern = '*', length(pattern) DESC, pattern DESC LIMIT 1"

/* Columns of main_commit, for the commit of a run. */
#define WW_SQL_PLACE(columns, run_id)                                                              \
    "(SELECT " columns " FROM run CROSS JOIN main_commit USING (commit_id)"                        \
    " WHERE run.id = " run_id ")"

typedef struct {
    int type; /* SQLITE_INTEGER, SQLITE_FLOAT, SQLITE_TEXT or SQLITE_NULL; 0 ends a list */
    int64_t integer;
    double real;
    const char *text;
} ww_sql_arg;

/* The values of ?1, ?2, ... A statement without any takes NULL instead. */
#define WW_ARGS(...) ((const ww_sql_arg[]){__VA_ARGS__, {0}})

static inline ww_sql_arg ww_arg_int(int64_t value)
{
    return (ww_sql_arg){SQLITE_INTEGER, .integer = value};
}

/* NULL for 0, which is no row's id and means "not given" in a run. */
static inline ww_sql_arg ww_arg_nonzero(int64_t value)
{
    return (ww_sql_arg){value ? SQLITE_INTEGER : SQLITE_NULL, .integer = value};
}

/* NULL unless it is finite. */
static inline ww_sql_arg ww_arg_real(double value)
{
    return (ww_sql_arg){isfinite(value) ? SQLITE_FLOAT : SQLITE_NULL, .real = value};
}

/* NULL for NULL. The text is borrowed until the statement is done. */
static inline ww_sql_arg ww_arg_text(const char *text)
{
    return (ww_sql_arg){text ? SQLITE_TEXT : SQLITE_NULL, .text = text};
}

/* A statement that is not running, or NULL on failure. The connection owns it; reset it after use.
 */
sqlite3_stmt *ww_sql_prepare(ww_db *db, const char *sql);

/* Called for each row, and may run other statements. A result other than 0 ends the query, and
 * ww_sql_each returns it. */
typedef int ww_sql_row(sqlite3_stmt *row, void *context, ww_err *err);

int ww_sql_each(ww_db *db, const char *sql, const ww_sql_arg *args, ww_sql_row *visit,
                void *context, ww_err *err);
int ww_sql_run(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* The first column of the last row; 0 for NULL or no row. */
int ww_sql_int(ww_db *db, const char *sql, const ww_sql_arg *args, int64_t *value, ww_err *err);

/* Whether that is other than 0. */
int ww_sql_bool(ww_db *db, const char *sql, const ww_sql_arg *args, bool *value, ww_err *err);

/* The id that `find` selects, or else that of the row that `insert` adds. Both take `args`. */
int ww_sql_intern(ww_db *db, const char *find, const char *insert, const ww_sql_arg *args,
                  int64_t *id, ww_err *err);

/* Several statements, which are not kept. */
int ww_sql_script(ww_db *db, const char *sql, ww_err *err);

/* Borrowed until the next row; NULL for NULL. */
static inline const char *ww_column_text(sqlite3_stmt *row, int column)
{
    return (const char *)sqlite3_column_text(row, column);
}

/* NAN for NULL. */
static inline double ww_column_real(sqlite3_stmt *row, int column)
{
    bool null = sqlite3_column_type(row, column) == SQLITE_NULL;

    return null ? NAN : sqlite3_column_double(row, column);
}

/* The index of the column's text among `names`. The schema allows no other text there. */
int ww_column_choice(sqlite3_stmt *row, int column, const char *const *names, int count);

/* Fails with the connection's last error. */
int ww_sql_fail(ww_db *db, ww_err *err);

#endif
