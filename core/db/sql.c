#include "core/db/sql.h"

#include <string.h>

#include "core/base/alloc.h"

/* SQLite does not report why a commit failed, such as for a quota. The handle of its write-ahead
 * log still has the errno. */
static int system_error_of(sqlite3 *sqlite)
{
    int error = sqlite3_system_errno(sqlite);
    sqlite3_file *log = NULL;

    if (error || sqlite3_extended_errcode(sqlite) != SQLITE_IOERR_WRITE)
        return error;
    sqlite3_file_control(sqlite, "main", SQLITE_FCNTL_JOURNAL_POINTER, &log);
    if (log && log->pMethods)
        log->pMethods->xFileControl(log, SQLITE_FCNTL_LAST_ERRNO, &error);
    return error;
}

int ww_sql_fail(ww_db *db, ww_err *err)
{
    int code = sqlite3_errcode(db->sqlite) & 0xff;
    int system_error = system_error_of(db->sqlite);
    const char *cause = sqlite3_errmsg(db->sqlite);

    if (code == SQLITE_NOTADB)
        return WW_FAIL_AS(err, WW_ERR_STORAGE, "'%s' is not a warpwatch database", db->path);
    if ((code == SQLITE_CANTOPEN || code == SQLITE_IOERR) && system_error)
        return WW_FAIL_AS(err, WW_ERR_STORAGE, "database '%s': %s: %s", db->path, cause,
                          strerror(system_error));
    return WW_FAIL_AS(err, WW_ERR_STORAGE, "database '%s': %s", db->path, cause);
}

sqlite3_stmt *ww_sql_prepare(ww_db *db, const char *sql)
{
    sqlite3_stmt *statement = NULL;

    for (size_t i = 0; i < db->statements.count; i++) {
        sqlite3_stmt *kept = db->statements.at[i];

        if (!strcmp(sqlite3_sql(kept), sql) && !sqlite3_stmt_busy(kept))
            return kept;
    }
    sqlite3_prepare_v3(db->sqlite, sql, -1, SQLITE_PREPARE_PERSISTENT, &statement, NULL);
    if (statement)
        *WW_PUSH(&db->statements) = statement;
    return statement;
}

static int bind(sqlite3_stmt *statement, int index, const ww_sql_arg *arg)
{
    switch (arg->type) {
    case SQLITE_INTEGER:
        return sqlite3_bind_int64(statement, index, arg->integer);
    case SQLITE_FLOAT:
        return sqlite3_bind_double(statement, index, arg->real);
    case SQLITE_TEXT:
        return sqlite3_bind_text(statement, index, arg->text, -1, SQLITE_STATIC);
    default:
        return sqlite3_bind_null(statement, index);
    }
}

int ww_sql_each(ww_db *db, const char *sql, const ww_sql_arg *args, ww_sql_row *visit,
                void *context, ww_err *err)
{
    sqlite3_stmt *statement = ww_sql_prepare(db, sql);
    int rc = 0;

    if (!statement)
        return ww_sql_fail(db, err);
    for (int i = 0; args && args[i].type && !rc; i++)
        if (bind(statement, i + 1, &args[i]) != SQLITE_OK)
            rc = ww_sql_fail(db, err);
    while (!rc) {
        int step = sqlite3_step(statement);

        if (step == SQLITE_DONE)
            break;
        if (step != SQLITE_ROW)
            rc = ww_sql_fail(db, err);
        else if (visit)
            rc = visit(statement, context, err);
    }
    sqlite3_reset(statement);
    sqlite3_clear_bindings(statement);
    return rc;
}

int ww_sql_run(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    return ww_sql_each(db, sql, args, NULL, NULL, err);
}

static int take_int(sqlite3_stmt *row, void *value, ww_err *err)
{
    (void)err;
    *(int64_t *)value = sqlite3_column_int64(row, 0);
    return 0;
}

int ww_sql_int(ww_db *db, const char *sql, const ww_sql_arg *args, int64_t *value, ww_err *err)
{
    *value = 0;
    return ww_sql_each(db, sql, args, take_int, value, err);
}

int ww_sql_bool(ww_db *db, const char *sql, const ww_sql_arg *args, bool *value, ww_err *err)
{
    int64_t number;
    int rc = ww_sql_int(db, sql, args, &number, err);

    *value = number;
    return rc;
}

int ww_sql_intern(ww_db *db, const char *find, const char *insert, const ww_sql_arg *args,
                  int64_t *id, ww_err *err)
{
    if (ww_sql_int(db, find, args, id, err))
        return -1;
    if (*id)
        return 0;
    if (ww_sql_run(db, insert, args, err))
        return -1;
    *id = sqlite3_last_insert_rowid(db->sqlite);
    return 0;
}

int ww_sql_script(ww_db *db, const char *sql, ww_err *err)
{
    return sqlite3_exec(db->sqlite, sql, NULL, NULL, NULL) == SQLITE_OK ? 0 : ww_sql_fail(db, err);
}

int ww_column_choice(sqlite3_stmt *row, int column, const char *const *names, int count)
{
    const char *name = ww_column_text(row, column);
    int index = 0;

    while (index + 1 < count && !ww_same_text(name, names[index]))
        index++;
    return index;
}
