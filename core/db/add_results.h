/* Storing the results of a run, for programs.c. */
#ifndef WW_CORE_DB_ADD_RESULTS_H
#define WW_CORE_DB_ADD_RESULTS_H

#include "core/db/db.h"

/* The ids are those of the run's row and of its device's. */
int ww_db_add_results(ww_db *db, const ww_run *run, int64_t run_id, int64_t device_id, ww_err *err);

/* Each finds the row, or adds it. The state is that of the result's benchmark and axes, under the
 * name that the table program_benchmark gives it for `program`, which may be NULL. */
int ww_db_intern_device(ww_db *db, const char *name, int64_t *id, ww_err *err);
int ww_db_intern_state(ww_db *db, const char *program, const ww_result *result, int64_t *id,
                       ww_err *err);

#endif
