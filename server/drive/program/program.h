/* Measures a user's benchmark program, or a part of its suite, whatever its kind. */
#ifndef WW_SERVER_DRIVE_PROGRAM_PROGRAM_H
#define WW_SERVER_DRIVE_PROGRAM_PROGRAM_H

#include "server/drive/program/execution.h"

/* A zeroed selection is the whole suite. A program may measure more than `series` where its filters
 * cannot express them. */
typedef struct {
    json_t *series;            /* entries of a report */
    bool listed_policies_only; /* and not every policy of their states */
    ww_shard shard;            /* only its index and count */
    size_t position;           /* among the programs that the shards share */
} ww_selection;

/* Sets the kind, unless it is known, from the program's answer to --help. */
void ww_program_identify(ww_program_setting *setting, ww_program *program);

/* As ww_execute, but a selection may take several executions. A shard may get no runs. */
int ww_program_measure(ww_program_setting *setting, ww_program *program,
                       const ww_selection *selection, const char *stem, ww_runs *runs, ww_err *err);

#endif
