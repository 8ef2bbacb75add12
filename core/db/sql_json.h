/* Rows as JSON, for core/db and server/store. */
#ifndef WW_CORE_DB_SQL_JSON_H
#define WW_CORE_DB_SQL_JSON_H

#include "core/db/sql.h"

/* A condition that holds if `arg` is NULL or a prefix of this row's `column`. If `arg` equals a
 * whole value in `table`, only that value matches. */
#define WW_SQL_NAMES(arg, table, column)                                                           \
    "(" arg " IS NULL OR iif(" arg " IN (SELECT " column " FROM " table "), " column " = " arg     \
    ", instr(" column ", " arg ") = 1))"

/* An array with an object for each row, or NULL on failure. A column named "KEY:json" holds JSON
 * text, and one named "KEY:bool" a truth value. */
json_t *ww_sql_objects(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* The object of the only row. */
json_t *ww_sql_object(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* The object of the first row, or an empty one if there is no row. */
json_t *ww_sql_object_or_empty(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err);

/* As ww_sql_intern, with the canonical text of `value` as the argument. NULL gives the id 0. */
int ww_sql_intern_json(ww_db *db, const char *find, const char *insert, const json_t *value,
                       int64_t *id, ww_err *err);

/* "[1,2,3]", for json_each; the caller frees it. */
char *ww_sql_id_list(const ww_ids *ids);

/* Appends the first column of each row. */
int ww_sql_ids(ww_db *db, const char *sql, const ww_sql_arg *args, ww_ids *ids, ww_err *err);
int ww_sql_texts(ww_db *db, const char *sql, const ww_sql_arg *args, ww_strings *texts,
                 ww_err *err);

#endif
