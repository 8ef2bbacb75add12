/* A view with UNION ALL would be simpler, but SQLite copies such a view whole for many joins. A
 * virtual table is told each lookup's keys, and hands them on to the indexes of both tables. */
#include "server/store/overlay.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/sql_json.h"

enum {
    KEY_COUNT = 2
};

typedef struct {
    sqlite3_vtab base;
    ww_db *db;
    char *name, *keys[KEY_COUNT]; /* of the table, and of its first columns */
} table;

typedef struct {
    sqlite3_vtab_cursor base;
    sqlite3_stmt *rows; /* NULL after the last */
} cursor;

/* The arguments of CREATE VIRTUAL TABLE are the name of the stored table in argv[3], and then its
 * columns. */
static int open_table(sqlite3 *sqlite, void *db, int argc, const char *const *argv,
                      sqlite3_vtab **opened, char **message)
{
    ww_buf sql = {0};

    (void)message;
    for (int i = 4; i < argc; i++)
        ww_buf_printf(&sql, "%s%s", i == 4 ? "CREATE TABLE x (" : ",", argv[i]);
    ww_buf_puts(&sql, ")");
    int rc = sqlite3_declare_vtab(sqlite, sql.data);
    ww_buf_free(&sql);
    if (rc == SQLITE_OK) {
        table *overlay = ww_alloc(1, sizeof *overlay);

        *overlay = (table){.db = db, .name = ww_strdup(argv[3])};
        for (int i = 0; i < KEY_COUNT; i++)
            overlay->keys[i] = ww_strndup(argv[4 + i], strcspn(argv[4 + i], " "));
        *opened = &overlay->base;
    }
    return rc;
}

static int close_table(sqlite3_vtab *base)
{
    table *overlay = (table *)base;

    for (int i = 0; i < KEY_COUNT; i++)
        free(overlay->keys[i]);
    free(overlay->name);
    free(overlay);
    return SQLITE_OK;
}

static int plan_lookup(sqlite3_vtab *base, sqlite3_index_info *plan)
{
    const table *overlay = (table *)base;
    bool fixed[KEY_COUNT] = {0};
    ww_buf where = {0};
    int used = 0;

    for (int i = 0; i < plan->nConstraint; i++) {
        const struct sqlite3_index_constraint *term = &plan->aConstraint[i];
        const char *test = term->op == SQLITE_INDEX_CONSTRAINT_EQ   ? "="
                           : term->op == SQLITE_INDEX_CONSTRAINT_GE ? ">="
                           : term->op == SQLITE_INDEX_CONSTRAINT_LE ? "<="
                                                                    : NULL;

        if (!term->usable || !test || (size_t)term->iColumn >= KEY_COUNT)
            continue;
        plan->aConstraintUsage[i].argvIndex = ++used;
        ww_buf_printf(&where, " AND %s %s ?%d", overlay->keys[term->iColumn], test, used);
        fixed[term->iColumn] |= *test == '=';
    }
    /* The proportions of the table result, as in the planner's statistics in schema.sql. */
    plan->estimatedRows = fixed[0] && fixed[1] ? 1 : fixed[0] || fixed[1] ? 500 : 1000000;
    plan->estimatedCost = (double)plan->estimatedRows;
    char *sql =
        ww_format("SELECT * FROM stored.%1$s AS old WHERE NOT EXISTS (SELECT 1 FROM replaced_%1$s"
                  "  WHERE %2$s = old.%2$s AND %3$s = old.%3$s) %4$s"
                  " UNION ALL SELECT * FROM new_%1$s WHERE TRUE %4$s",
                  overlay->name, overlay->keys[0], overlay->keys[1], ww_buf_text(&where));
    plan->idxStr = sqlite3_mprintf("%s", sql);
    free(sql);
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

/* Takes the table's name, its columns, its first two, and the values of a trigger's new row. With
 * legacy_alter_table, the schema's views keep the name. The last stored row moves into memory, so
 * that the ids of new rows follow on from it. */
#define INSTALL                                                                                    \
    "PRAGMA legacy_alter_table = ON; ALTER TABLE %1$s RENAME TO new_%1$s;"                         \
    "INSERT INTO new_%1$s SELECT * FROM stored.%1$s ORDER BY %3$s DESC LIMIT 1;"                   \
    "CREATE TABLE replaced_%1$s AS SELECT %3$s, %4$s FROM new_%1$s;"                               \
    "CREATE UNIQUE INDEX key_of_%1$s ON replaced_%1$s (%3$s, %4$s);"                               \
    "CREATE VIRTUAL TABLE any_%1$s USING overlay(%1$s, %2$s);"                                     \
    "CREATE VIEW %1$s AS SELECT * FROM any_%1$s;"                                                  \
    "CREATE TRIGGER insert_%1$s INSTEAD OF INSERT ON %1$s BEGIN"                                   \
    " INSERT INTO new_%1$s VALUES (%5$s); END;"                                                    \
    "CREATE TRIGGER update_%1$s INSTEAD OF UPDATE ON %1$s BEGIN"                                   \
    " REPLACE INTO replaced_%1$s VALUES (old.%3$s, old.%4$s);"                                     \
    " DELETE FROM new_%1$s WHERE %3$s = old.%3$s AND %4$s = old.%4$s;"                             \
    " INSERT INTO new_%1$s VALUES (%5$s); END"

int ww_overlay_table(ww_db *scratch, const char *name, ww_err *err)
{
    json_t *lists = ww_sql_object(scratch,
                                  "SELECT group_concat(name || ' ' || type) AS columns,"
                                  " max(name) FILTER (WHERE cid = 0) AS first,"
                                  " max(name) FILTER (WHERE cid = 1) AS second,"
                                  " group_concat('new.' || name) AS row FROM pragma_table_info(?)",
                                  WW_ARGS(ww_arg_text(name)), err);

    if (!lists)
        return -1;
    char *script =
        ww_format(INSTALL, name, ww_json_member(lists, "columns"), ww_json_member(lists, "first"),
                  ww_json_member(lists, "second"), ww_json_member(lists, "row"));
    sqlite3_create_module(scratch->sqlite, "overlay", &module, scratch);
    int rc = ww_sql_script(scratch, script, err);
    free(script);
    json_decref(lists);
    return rc;
}
