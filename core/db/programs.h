/* Keeps apart the benchmarks of one name that belong to different programs. The comment on the
 * table program_benchmark in schema.sql gives the rule. Call these within a write transaction. */
#ifndef WW_CORE_DB_PROGRAMS_H
#define WW_CORE_DB_PROGRAMS_H

#include "core/db/db.h"

/* Stores the results of a run as ww_db_add_results does. If the run shows that two programs share
 * a benchmark's name, it also moves the results of that name into their own programs' series. */
int ww_db_add_program_results(ww_db *db, const ww_run *run, int64_t run_id, int64_t device_id,
                              ww_err *err);

/* Notes that a program, unless it is NULL, has a benchmark of this name. */
int ww_db_add_program_benchmark(ww_db *db, const char *program, const char *plain_name,
                                ww_err *err);

/* Applies the rule to all stored runs again, after a migration or a change of exclusions. */
int ww_db_separate_programs(ww_db *db, ww_err *err);

#endif
