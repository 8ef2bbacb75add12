#include "core/db/sql_json.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"

enum {
    KEY_SIZE = 64
};

static json_t *column_value(sqlite3_stmt *row, int column, const char *suffix)
{
    int type = sqlite3_column_type(row, column);

    if (type == SQLITE_NULL)
        return json_null();
    if (!strcmp(suffix, ":json"))
        return json_loads(ww_column_text(row, column), JSON_DECODE_ANY, NULL);
    if (!strcmp(suffix, ":bool"))
        return json_boolean(sqlite3_column_int(row, column));
    if (type == SQLITE_INTEGER)
        return json_integer(sqlite3_column_int64(row, column));
    if (type == SQLITE_FLOAT)
        return ww_json_number(sqlite3_column_double(row, column));
    return ww_json_text(ww_column_text(row, column));
}

static int take_object(sqlite3_stmt *row, void *objects, ww_err *err)
{
    json_t *object = json_object();

    json_array_append_new(objects, object);
    for (int column = 0; column < sqlite3_column_count(row); column++) {
        const char *name = sqlite3_column_name(row, column);
        size_t length = strcspn(name, ":");
        char key[KEY_SIZE];

        snprintf(key, sizeof key, "%.*s", (int)length, name);
        if (json_object_set_new(object, key, column_value(row, column, name + length)))
            return WW_FAIL_AS(err, WW_ERR_STORAGE, "the database holds invalid JSON in column '%s'",
                              name);
    }
    return 0;
}

json_t *ww_sql_objects(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    json_t *objects = json_array();

    return ww_unless_failed(objects, ww_sql_each(db, sql, args, take_object, objects, err));
}

json_t *ww_sql_object_or_empty(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    json_t *objects = ww_sql_objects(db, sql, args, err);

    if (!objects)
        return NULL;
    json_t *first = json_incref(json_array_get(objects, 0));
    json_decref(objects);
    return first ? first : json_object();
}

json_t *ww_sql_object(ww_db *db, const char *sql, const ww_sql_arg *args, ww_err *err)
{
    json_t *object = ww_sql_object_or_empty(db, sql, args, err);
    bool missing = object && !json_object_size(object);

    if (missing)
        ww_err_set(err, WW_ERR_STORAGE, "database '%s': a row that another refers to is missing",
                   db->path);
    return ww_unless_failed(object, missing);
}

char *ww_sql_id_list(const ww_ids *ids)
{
    ww_buf list = {0};

    ww_buf_puts(&list, "[");
    for (size_t i = 0; i < ids->count; i++)
        ww_buf_printf(&list, "%s%" PRId64, i ? "," : "", ids->at[i]);
    ww_buf_puts(&list, "]");
    return ww_buf_take(&list);
}

static int take_id(sqlite3_stmt *row, void *context, ww_err *err)
{
    ww_ids *ids = context;

    (void)err;
    *WW_PUSH(ids) = sqlite3_column_int64(row, 0);
    return 0;
}

int ww_sql_ids(ww_db *db, const char *sql, const ww_sql_arg *args, ww_ids *ids, ww_err *err)
{
    return ww_sql_each(db, sql, args, take_id, ids, err);
}

static int take_text(sqlite3_stmt *row, void *list, ww_err *err)
{
    (void)err;
    ww_strings_add(list, ww_column_text(row, 0));
    return 0;
}

int ww_sql_texts(ww_db *db, const char *sql, const ww_sql_arg *args, ww_strings *texts, ww_err *err)
{
    return ww_sql_each(db, sql, args, take_text, texts, err);
}

int ww_sql_intern_json(ww_db *db, const char *find, const char *insert, const json_t *value,
                       int64_t *id, ww_err *err)
{
    char *text = ww_json_canonical(value);

    *id = 0;
    int rc = text ? ww_sql_intern(db, find, insert, WW_ARGS(ww_arg_text(text)), id, err) : 0;
    free(text);
    return rc;
}
