/* Stores each distinct list of kernels, and each kernel's machine code, once. Call these within a
 * write transaction. */
#ifndef WW_CORE_DB_KERNELS_H
#define WW_CORE_DB_KERNELS_H

#include "core/db/db.h"

/* `id` becomes 0 for NULL. */
int ww_db_intern_kernels(ww_db *db, const json_t *kernels, int64_t *id, ww_err *err);

int ww_db_add_machine_code(ww_db *db, const json_t *machine_code, ww_err *err);

/* For the migration: schema version 1 kept `kernels` among a result's unknown keys. */
int ww_db_adopt_kernels(ww_db *db, ww_err *err);

#endif
