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
    bool without_kernels;      /* they are known already */
} ww_program_selection;

/* As ww_execute, but a selection may take several executions. A shard may get no runs. The results
 * have their kernels wherever ww_program_kernels gives them. */
int ww_program_measure(ww_program_setting *setting, ww_program *program,
                       const ww_program_selection *selection, const char *stem, ww_runs *runs,
                       ww_err *err);

/* Appends runs whose results say what each selected state launches, and times nothing: a state that
 * works is "skipped" there. Compare them with ww_same_kernels (core/run/kernels.h). Where kernels
 * cannot be recorded, the runs or their `kernels` are missing, and a remark says why. It fails only
 * when it is interrupted. */
int ww_program_kernels(ww_program_setting *setting, ww_program *program,
                       const ww_program_selection *selection, const char *stem, ww_runs *runs,
                       ww_err *err);

#endif
