#include "server/store/select.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/sql.h"

enum {
    PARSED_VALUE_BYTES = 48 /* what Jansson needs for a value, besides its text */
};

#define ONLY_READING "a query may only read: it cannot write, attach a file or run a pragma"

static int authorize(void *context, int action, const char *table, const char *function,
                     const char *database, const char *view)
{
    (void)context, (void)table, (void)database, (void)view;
    if (action == SQLITE_FUNCTION) /* these two reach outside the database */
        return strcasecmp(function, "load_extension") && strcasecmp(function, "fts3_tokenizer")
                   ? SQLITE_OK
                   : SQLITE_DENY;
    return action == SQLITE_SELECT || action == SQLITE_READ || action == SQLITE_RECURSIVE
               ? SQLITE_OK
               : SQLITE_DENY;
}

/* Sorting stays in memory, where it is limited, and off the disk. The cache holds a page for each
 * series of a large project. The JSON tables declare themselves on first use, which the authorizer
 * would take for a write. */
static int confine(ww_db *db, ww_err *err)
{
    if (ww_sql_script(db,
                      "PRAGMA temp_store = MEMORY; PRAGMA cache_size = -32768;"
                      "SELECT 1 FROM json_each('[]'), json_tree('[]')",
                      err))
        return -1;
    sqlite3_limit(db->sqlite, SQLITE_LIMIT_ATTACHED, 0);
    sqlite3_set_authorizer(db->sqlite, authorize, NULL);
    return 0;
}

static const char *hint_for(const char *cause)
{
    static const struct {
        const char *start, *hint;
    } hints[] = {
        {"no such table", "; 'warpwatch query --schema' lists the views"},
        {"no such column", "; text takes single quotes, and 'warpwatch query --schema' lists the "
                           "columns"},
        {"near \".\"", "; for .tables and .schema, use 'warpwatch query --schema'"},
        {"near \"commit\"", "; COMMIT is a word of SQL, so write commit_sha"},
    };

    for (size_t i = 0; i < WW_COUNT(hints); i++)
        if (!strncasecmp(cause, hints[i].start, strlen(hints[i].start)))
            return hints[i].hint;
    return "";
}

static int refuse(ww_err *err, const char *cause, const char *hint)
{
    ww_err_set(err, WW_ERR_FAILED, "%.600s%s", cause, hint);
    return WW_SELECT_REFUSED;
}

static int explain_failure(ww_db *db, ww_err *err)
{
    int code = sqlite3_errcode(db->sqlite) & 0xff;
    const char *cause = sqlite3_errmsg(db->sqlite);

    /* A denied function or virtual table fails as a plain error. */
    if (code == SQLITE_AUTH || code == SQLITE_READONLY || strstr(cause, "not authorized") ||
        strstr(cause, "authorization denied") || strstr(cause, "vtable constructor failed") ||
        strstr(cause, "because it is a view"))
        return refuse(err, ONLY_READING, "");
    if (code == SQLITE_NOMEM) {
        refuse(err, cause, "");
        return WW_SELECT_OUT_OF_MEMORY;
    }
    if (code == SQLITE_ERROR || code == SQLITE_TOOBIG || code == SQLITE_MISMATCH)
        return refuse(err, cause, hint_for(cause));
    return ww_sql_fail(db, err);
}

/* The caller finalizes `statement` either way. */
static int prepare_one(ww_db *db, const char *sql, sqlite3_stmt **statement, ww_err *err)
{
    sqlite3_stmt *second = NULL;

    if (sqlite3_prepare_v2(db->sqlite, sql, -1, statement, &sql) != SQLITE_OK)
        return explain_failure(db, err);
    if (!*statement)
        return refuse(err, "the query is empty", "");
    bool more = sqlite3_prepare_v2(db->sqlite, sql, -1, &second, NULL) != SQLITE_OK || second;
    sqlite3_finalize(second);
    if (more)
        return refuse(err, "a query is one statement, but more follows its semicolon", "");
    /* VACUUM asks the authorizer nothing until it runs. */
    if (!sqlite3_stmt_readonly(*statement) || !sqlite3_column_count(*statement))
        return refuse(err, ONLY_READING, "");
    if (sqlite3_bind_parameter_count(*statement))
        return refuse(err, "a query takes no parameters: write their values into it", "");
    return 0;
}

static void print_text(const char *text, ww_buf *out)
{
    json_t *value = ww_json_text(text);

    ww_json_print(value, 0, out);
    json_decref(value);
}

static void print_value(sqlite3_stmt *row, int column, ww_buf *out)
{
    int type = sqlite3_column_type(row, column);

    if (type == SQLITE_INTEGER) {
        ww_buf_printf(out, "%lld", sqlite3_column_int64(row, column));
    } else if (type == SQLITE_FLOAT && isfinite(sqlite3_column_double(row, column))) {
        ww_buf_printf(out, "%.16e", sqlite3_column_double(row, column));
    } else if (type == SQLITE_TEXT) {
        print_text(ww_column_text(row, column), out);
    } else if (type == SQLITE_BLOB) {
        const unsigned char *bytes = sqlite3_column_blob(row, column);

        ww_buf_puts(out, "\"");
        for (int i = 0; bytes && i < sqlite3_column_bytes(row, column); i++)
            ww_buf_add(
                out, (char[]){"0123456789ABCDEF"[bytes[i] / 16], "0123456789ABCDEF"[bytes[i] % 16]},
                2);
        ww_buf_puts(out, "\"");
    } else {
        ww_buf_puts(out, "null");
    }
}

/* The size is worked out before the row is printed, so that a huge value is never copied. */
static size_t row_cost(sqlite3_stmt *row)
{
    size_t cost = PARSED_VALUE_BYTES;

    for (int column = 0; column < sqlite3_column_count(row); column++) {
        int type = sqlite3_column_type(row, column);

        cost += PARSED_VALUE_BYTES;
        if (type == SQLITE_TEXT || type == SQLITE_BLOB)
            cost += (size_t)sqlite3_column_bytes(row, column) * (type == SQLITE_BLOB ? 2 : 1);
    }
    return cost;
}

static int print_rows(ww_db *db, sqlite3_stmt *statement, const ww_answer_limits *limits,
                      ww_buf *answer, ww_err *err)
{
    size_t rows = 0, cost = 0;
    int step;

    while ((step = sqlite3_step(statement)) == SQLITE_ROW && rows < limits->rows &&
           (cost += row_cost(statement)) <= limits->bytes && answer->size <= limits->bytes) {
        ww_buf_puts(answer, rows++ ? ",[" : "[");
        for (int column = 0; column < sqlite3_column_count(statement); column++) {
            ww_buf_puts(answer, column ? "," : "");
            print_value(statement, column, answer);
        }
        ww_buf_puts(answer, "]");
    }
    if (step != SQLITE_ROW && step != SQLITE_DONE)
        return explain_failure(db, err);
    ww_buf_printf(answer, "],\"truncated\":%s}", step == SQLITE_ROW ? "true" : "false");
    return 0;
}

int ww_db_select(ww_db *db, const char *sql, const ww_answer_limits *limits, ww_buf *answer,
                 ww_err *err)
{
    sqlite3_stmt *statement = NULL;
    int rc = confine(db, err) ? -1 : prepare_one(db, sql, &statement, err);

    if (!rc) {
        ww_buf_puts(answer, "{\"columns\":[");
        for (int column = 0; column < sqlite3_column_count(statement); column++) {
            ww_buf_puts(answer, column ? "," : "");
            print_text(sqlite3_column_name(statement, column), answer);
        }
        ww_buf_puts(answer, "],\"rows\":[");
        rc = print_rows(db, statement, limits, answer, err);
    }
    sqlite3_finalize(statement);
    return rc;
}
