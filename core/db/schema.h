/* The versions of the schema, and the migrations between them (docs/reference/developing.md). */
#ifndef WW_CORE_DB_SCHEMA_H
#define WW_CORE_DB_SCHEMA_H

#include "core/db/db.h"

typedef struct {
    const char *script; /* creates the newest version in a blank file */
    /* A list that ends with NULL. The first script takes version 1 to 2, and so on. Each changes
     * only tables and indexes, and runs with foreign keys off. The views and the planner's
     * statistics are recreated from `script`. */
    const char *const *migrations;
} ww_schema;

/* schema.sql and its migrations. */
ww_schema ww_current_schema(void);

int ww_schema_version(const ww_schema *schema);

/* As ww_db_open, which calls it with the current schema. A NULL path is in memory. */
ww_db *ww_db_open_as(const ww_schema *schema, const char *path, ww_db_mode mode, ww_err *err);

/* Sets `version`, to 0 for an empty file. Refuses another program's database, and a version that is
 * newer than the schema's. */
int ww_db_read_version(ww_db *db, const ww_schema *schema, int *version, ww_err *err);

/* Creates the schema or migrates to it, all or nothing. If the schema is current, this only checks
 * that the database can be written. */
int ww_db_install_schema(ww_db *db, const ww_schema *schema, ww_err *err);

#endif
