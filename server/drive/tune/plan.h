/* What `warpwatch tune` was asked to do (docs/tuning.md). */
#ifndef WW_SERVER_DRIVE_TUNE_PLAN_H
#define WW_SERVER_DRIVE_TUNE_PLAN_H

#include "server/drive/program/execution.h"
#include "server/drive/variant/ranges.h"

typedef struct {
    ww_ranges ranges;
    ww_strings range_files;
    ww_strings starts;         /* variants to try first, as the user spelt them */
    const char *build, *check; /* lines for the shell, or NULL */
    ww_program program;        /* its command and arguments have placeholders */
    ww_program_setting setting;
    int budget_s, rounds, jobs;
    int build_timeout_s;  /* 0 to go by the builds so far */
    int seed;             /* 0 for a random one */
    const char *progress; /* a folder to keep, or NULL */
    ww_shard shard;
    bool overlap, time_duplicates;
} ww_tune_plan;

#endif
