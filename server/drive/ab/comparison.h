/* Runs two commands alternately until their difference is decided (docs/reference/ab.md). */
#ifndef WW_SERVER_DRIVE_AB_COMPARISON_H
#define WW_SERVER_DRIVE_AB_COMPARISON_H

#include "server/drive/ab/judge.h"
#include "server/drive/program/program.h"

typedef struct {
    ww_program programs[WW_AB_SIDES];
    ww_program_setting setting;
    int rounds, max_rounds;
    bool changed_only;
    const char *commits[WW_AB_SIDES]; /* for the report, if the programs were built from commits */
    const char *keep;                 /* a folder, or NULL */
    ww_ab_question question;
    const char *policy; /* what the programs call the known change's policy, if that differs */
    json_t *renames;    /* of the history that has the known change, or NULL */
} ww_ab_plan;

/* A plan with the defaults. It borrows `files`, and reports its progress through `say`. */
ww_ab_plan ww_ab_plan_new(const ww_file_options *files,
                          void (*say)(const char *format, ...) WW_PRINTF(1));
void ww_ab_plan_free(ww_ab_plan *plan);

/* Sets the two programs, which borrow the texts. */
void ww_ab_set_commands(ww_ab_plan *plan, const char *old, const char *new,
                        const ww_strings *arguments);

/* Once the question is known: applies the policy, and fills in the numbers of rounds that are 0. */
int ww_ab_plan_complete(ww_ab_plan *plan, ww_err *err);

/* Returns the report. After a signal such as Ctrl-C it cleans up, and does not return unless the
 * caller holds the signals. */
json_t *ww_ab_compare(ww_ab_plan *plan, ww_err *err);

#endif
