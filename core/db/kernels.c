#include "core/db/kernels.h"

#include <stdlib.h>

#include "core/base/json.h"
#include "core/db/sql.h"
#include "core/run/kernels.h"

int ww_db_intern_kernels(ww_db *db, const json_t *kernels, int64_t *id, ww_err *err)
{
    static const char find[] = "SELECT id FROM kernel_list WHERE hash = ?";
    char key[WW_HASH_TEXT_SIZE], fingerprint[WW_HASH_TEXT_SIZE];
    char *text = ww_json_canonical(kernels);
    ww_hash hash = {0};

    *id = 0;
    if (!text)
        return 0;
    ww_hash_add_text(&hash, text);
    ww_hash_text(&hash, key);
    int rc = ww_sql_int(db, find, WW_ARGS(ww_arg_text(key)), id, err);
    if (!rc && !*id) /* without RETURNING, which a scratch database lacks for this table */
        rc = ww_sql_run(
            db, "INSERT INTO kernel_list (hash, fingerprint, json) VALUES (?, ?, ?)",
            WW_ARGS(ww_arg_text(key),
                    ww_arg_text(ww_kernels_fingerprint(kernels, fingerprint) ? fingerprint : NULL),
                    ww_arg_text(text)),
            err);
    if (!rc && !*id)
        rc = ww_sql_int(db, find, WW_ARGS(ww_arg_text(key)), id, err);
    free(text);
    return rc;
}

int ww_db_add_machine_code(ww_db *db, const json_t *machine_code, ww_err *err)
{
    const char *hash;
    json_t *code;

    json_object_foreach ((json_t *)machine_code, hash, code)
        if (ww_sql_run(db, "INSERT OR IGNORE INTO machine_code VALUES (?, ?, ?)",
                       WW_ARGS(ww_arg_text(hash), ww_arg_int(ww_json_int(code, "sm")),
                               ww_arg_text(ww_json_member(code, "base64"))),
                       err))
            return -1;
    return 0;
}

/* A key of that name which is no list of launches is the user's own, and stays where it is. */
static int adopt_list(sqlite3_stmt *row, void *db, ww_err *err)
{
    json_t *kernels = json_loads(ww_column_text(row, 2), 0, NULL);
    int64_t id = 0;
    int rc = ww_kernels_check(kernels, err) ? 0 : ww_db_intern_kernels(db, kernels, &id, err);

    json_decref(kernels);
    if (rc || !id)
        return rc;
    return ww_sql_run(db,
                      "UPDATE result SET kernel_list_id = ?,"
                      " extra = nullif(json_remove(extra, '$.kernels'), '{}')"
                      " WHERE series_id = ? AND run_id = ?",
                      WW_ARGS(ww_arg_int(id), ww_arg_int(sqlite3_column_int64(row, 0)),
                              ww_arg_int(sqlite3_column_int64(row, 1))),
                      err);
}

int ww_db_adopt_kernels(ww_db *db, ww_err *err)
{
    return ww_sql_each(db,
                       "SELECT series_id, run_id, json_extract(extra, '$.kernels') FROM result"
                       " WHERE json_type(extra, '$.kernels') = 'array'",
                       NULL, adopt_list, db, err);
}
