/* Rows as JSON, for the files of the store alone. */
#ifndef WW_CORE_DB_SQL_JSON_H
#define WW_CORE_DB_SQL_JSON_H

#include "core/db/sql.h"

/* A condition: `arg` is NULL or names this row's `column`. It may be a prefix, unless it is also
 * the whole of a value in `table`. */
#define WW_SQL_NAMES(arg, table, column)                                                           \
    "(" arg " IS NULL OR iif(" arg " IN (SELECT " column " FROM " table "), " column " = " arg     \
    ", instr(" column ", " arg ") = 1))"

/* An array with an object for each row, or NULL on failure. A column named "KEY:json" holds JSON
 * text, and one named "KEY:bool" a truth value. */
json_t *ww_sql_objects(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* The object of the only row. */
json_t *ww_sql_object(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* As ww_sql_intern, with the value's canonical text as the argument. No value has the id 0. */
int ww_sql_intern_json(ww_db *db, const char *find, const char *insert, const json_t *value,
                       int64_t *id, ww_err *err);

/* "[1,2,3]", for json_each; the caller frees it. */
char *ww_sql_id_list(const ww_ids *ids);

/* Appends the first column of each row. */
int ww_sql_ids(ww_db *db, const char *sql, const ww_sql_arg *args, ww_ids *ids, ww_err *err);

#endif
