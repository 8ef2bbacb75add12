/* Adding and undoing renames. Each function is atomic, and queues what it moves for analysis. */
#ifndef WW_SERVER_STORE_RENAMES_H
#define WW_SERVER_STORE_RENAMES_H

#include "core/base/json_fields.h"
#include "core/db/renames.h"
#include "core/run/rename.h"

/* As a row of the table rename, except that `benchmark` may be NULL. */
typedef struct {
    char *kind, *old, *new, *benchmark;
    bool undo; /* removes the rename of these names instead */
} ww_rename;

/* Its keys in JSON. */
extern const ww_json_field ww_rename_fields[];
void ww_rename_free(ww_rename *rename);

/* Does what a user asked for, and returns {moved, renames}: how many results changed their series,
 * and the list as it now stands. It refuses a name that no result has. NULL on failure. */
json_t *ww_db_rename(ww_db *db, const ww_rename *rename, ww_err *err);

/* For an import: adds the rename unless the database has its own for that name. The results that it
 * is about may come later. */
int ww_db_adopt_rename(ww_db *db, const ww_rename *rename, ww_err *err);

/* Replaces the values of "device", "benchmark" and "axes" (as JSON text) in `names`, where a rename
 * has taken them away, with those that their results have now. */
int ww_db_follow_renames(ww_db *db, json_t *names, ww_err *err);

#endif
