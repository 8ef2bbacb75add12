/* The state of one job of `warpwatch tune`, and the steps that its search and its finals share:
 * building, timing and checking a variant. They fail only for what is no variant's fault. After an
 * interruption they record nothing. */
#ifndef WW_SERVER_DRIVE_TUNE_TUNER_H
#define WW_SERVER_DRIVE_TUNE_TUNER_H

#include "server/drive/tune/plan.h"
#include "server/drive/tune/states.h"
#include "server/drive/tune/variants.h"

typedef struct {
    ww_tune_plan *plan;
    ww_variants variants;
    ww_tune_states states;
    char *folder, *file_name;
    ww_program_setting quiet; /* the plan's setting for all but the baseline's first run */
    bool records_kernels;
    double began_s;
    double run_s;                    /* what one run of the baseline takes */
    double build_s, longest_build_s; /* of the recent builds that succeeded, and of all */
    bool has_built_variant;
    double check_s; /* of the longest check that passed */
    int failures_said;
} ww_tuner;

int ww_tuner_start_build(ww_tuner *tuner, size_t index, ww_err *err);

/* Notes the builds that have ended, and sets `running` to the number of the others. It fails if the
 * baseline's has. Until the baseline has run, a variant's failure waits in its build. */
int ww_tuner_poll_builds(ww_tuner *tuner, size_t *running, ww_err *err);

/* Whether the variant's program is there to be run. */
bool ww_tuner_is_built(const ww_tuner *tuner, size_t index);

/* The baseline's first run, which shows the states and lets the job join the progress. */
int ww_tuner_survey(ww_tuner *tuner, ww_err *err);

/* Runs it once and sets a level for each state, unless its outcome becomes a failure. The baseline
 * gets a second try, and then its failure is an error. */
int ww_tuner_time(ww_tuner *tuner, size_t index, double *levels, ww_err *err);

/* Records it as a duplicate if its files or its kernels are those of one that has been timed.
 * Otherwise it appends their fingerprints to `codes`. */
int ww_tuner_find_original(ww_tuner *tuner, size_t index, json_t *codes, ww_err *err);

/* Whether there is a --check that the variant has yet to take. */
bool ww_tuner_needs_check(const ww_tuner *tuner, size_t index);
int ww_tuner_check(ww_tuner *tuner, size_t index, ww_err *err);

#endif
