/* A view with UNION ALL would be simpler, but SQLite copies such a view whole for many joins. A
 * virtual table is told each lookup's keys, and hands them on to the indexes of both tables. */
#include "server/store/overlay.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/sql_json.h"

typedef struct {
    sqlite3_vtab base;
    ww_db *db;
} table;

typedef struct {
    sqlite3_vtab_cursor base;
    sqlite3_stmt *rows; /* NULL after the last */
} cursor;

/* The first two columns of `result`. */
static const char *const keys[] = {"series_id", "run_id"};

/* The arguments of CREATE VIRTUAL TABLE, from argv[3] on, are the columns. */
static int open_table(sqlite3 *sqlite, void *db, int argc, const char *const *argv,
                      sqlite3_vtab **opened, char **message)
{
    ww_buf sql = {0};

    (void)message;
    for (int i = 3; i < argc; i++)
        ww_buf_printf(&sql, "%s%s", i == 3 ? "CREATE TABLE x (" : ",", argv[i]);
    ww_buf_puts(&sql, ")");
    int rc = sqlite3_declare_vtab(sqlite, sql.data);
    ww_buf_free(&sql);
    if (rc == SQLITE_OK) {
        table *overlay = ww_alloc(1, sizeof *overlay);

        overlay->db = db;
        *opened = &overlay->base;
    }
    return rc;
}

static int close_table(sqlite3_vtab *overlay)
{
    free(overlay);
    return SQLITE_OK;
}

static int plan_lookup(sqlite3_vtab *overlay, sqlite3_index_info *plan)
{
    bool fixed[WW_COUNT(keys)] = {0};
    ww_buf where = {0};
    int used = 0;

    (void)overlay;
    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
        const char *test = term->op == SQLITE_INDEX_CONSTRAINT_EQ   ? "="
                           : term->op == SQLITE_INDEX_CONSTRAINT_GE ? ">="
                           : term->op == SQLITE_INDEX_CONSTRAINT_LE ? "<="
                                                                    : NULL;

        if (!term->usable || !test || (size_t)term->iColumn >= WW_COUNT(keys))
            continue;
        plan->aConstraintUsage[i].argvIndex = ++used;
        ww_buf_printf(&where, " AND %s %s ?%d", keys[term->iColumn], test, used);
        fixed[term->iColumn] |= *test == '=';
    }
    /* The proportions of the planner's statistics in schema.sql. */
    plan->estimatedRows = fixed[0] && fixed[1] ? 1 : fixed[0] || fixed[1] ? 500 : 1000000;
    plan->estimatedCost = (double)plan->estimatedRows;
    plan->idxStr =
        sqlite3_mprintf("SELECT * FROM stored.result WHERE (series_id, run_id) NOT IN"
                        " replaced_result%s UNION ALL SELECT * FROM new_result WHERE 1%s",
                        ww_buf_text(&where), ww_buf_text(&where));
    plan->needToFreeIdxStr = true;
    ww_buf_free(&where);
    return plan->idxStr ? SQLITE_OK : SQLITE_NOMEM;
}

static int open_cursor(sqlite3_vtab *overlay, sqlite3_vtab_cursor **opened)
{
    (void)overlay;
    *opened = ww_alloc(1, sizeof(cursor));
    return SQLITE_OK;
}

static int close_cursor(sqlite3_vtab_cursor *base)
{
    sqlite3_reset(((cursor *)base)->rows);
    free(base);
    return SQLITE_OK;
}

static int next_row(sqlite3_vtab_cursor *base)
{
    cursor *at = (cursor *)base;

    if (sqlite3_step(at->rows) == SQLITE_ROW)
        return SQLITE_OK;
    int rc = sqlite3_reset(at->rows);
    at->rows = NULL;
    return rc;
}

static int look_up(sqlite3_vtab_cursor *base, int number, const char *sql, int argc,
                   sqlite3_value **argv)
{
    cursor *at = (cursor *)base;

    (void)number;
    sqlite3_reset(at->rows);
    at->rows = ww_sql_prepare(((table *)base->pVtab)->db, sql);
    for (int i = 0; at->rows && i < argc; i++)
        sqlite3_bind_value(at->rows, i + 1, argv[i]);
    return at->rows ? next_row(base) : SQLITE_ERROR;
}

static int is_at_end(sqlite3_vtab_cursor *base)
{
    return !((cursor *)base)->rows;
}

static int read_column(sqlite3_vtab_cursor *base, sqlite3_context *result, int column)
{
    sqlite3_result_value(result, sqlite3_column_value(((cursor *)base)->rows, column));
    return SQLITE_OK;
}

static int read_rowid(sqlite3_vtab_cursor *base, sqlite3_int64 *rowid)
{
    sqlite3_stmt *row = ((cursor *)base)->rows;

    *rowid = sqlite3_column_int64(row, 0) << 32 | sqlite3_column_int64(row, 1);
    return SQLITE_OK;
}

static const sqlite3_module module = {
    .xCreate = open_table,
    .xConnect = open_table,
    .xBestIndex = plan_lookup,
    .xDisconnect = close_table,
    .xDestroy = close_table,
    .xOpen = open_cursor,
    .xClose = close_cursor,
    .xFilter = look_up,
    .xNext = next_row,
    .xEof = is_at_end,
    .xColumn = read_column,
    .xRowid = read_rowid,
};

/* With legacy_alter_table, the schema's views go on naming `result`. */
#define INSTALL                                                                                    \
    "PRAGMA legacy_alter_table = ON; ALTER TABLE result RENAME TO new_result;"                     \
    "CREATE TABLE replaced_result (series_id INT, run_id INT, PRIMARY KEY (series_id, run_id));"   \
    "CREATE VIRTUAL TABLE any_result USING overlay(%s);"                                           \
    "CREATE VIEW result AS SELECT * FROM any_result;"                                              \
    "CREATE TRIGGER on_insert INSTEAD OF INSERT ON result BEGIN"                                   \
    " INSERT INTO new_result VALUES (%s); END;"                                                    \
    "CREATE TRIGGER on_update INSTEAD OF UPDATE ON result BEGIN"                                   \
    " REPLACE INTO replaced_result VALUES (old.series_id, old.run_id);"                            \
    " DELETE FROM new_result WHERE series_id = old.series_id AND run_id = old.run_id;"             \
    " INSERT INTO new_result VALUES (%s); END"

int ww_overlay_results(ww_db *scratch, ww_err *err)
{
    json_t *lists = ww_sql_object(scratch,
                                  "SELECT group_concat(name || ' ' || type) AS columns,"
                                  " group_concat('new.' || name) AS row"
                                  " FROM pragma_table_info('result')",
                                  NULL, err);

    if (!lists)
        return -1;
    const char *row = ww_json_member(lists, "row");
    char *script = ww_format(INSTALL, ww_json_member(lists, "columns"), row, row);
    sqlite3_create_module(scratch->sqlite, "overlay", &module, scratch);
    int rc = ww_sql_script(scratch, script, err);
    free(script);
    json_decref(lists);
    return rc;
}
