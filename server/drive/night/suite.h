/* The programs that `warpwatch run` was given: their names, kinds and arguments. */
#ifndef WW_SERVER_DRIVE_NIGHT_SUITE_H
#define WW_SERVER_DRIVE_NIGHT_SUITE_H

#include "server/drive/program/program.h"

typedef struct {
    ww_program *at;
    size_t count;
    ww_strings names; /* owns those of the programs */
    const ww_strings *arguments;
    bool ready;
} ww_suite;

/* Borrows the commands and the arguments. `kind` is NULL unless the user named it. The caller frees
 * the suite either way. */
int ww_suite_open(const ww_strings *commands, const ww_strings *arguments,
                  const ww_program_kind *kind, ww_suite *suite, ww_err *err);

/* Before the first measurement: finds each program's kind, gives it its arguments, and refuses what
 * cannot work. Further calls do nothing. */
int ww_suite_prepare(ww_suite *suite, ww_program_setting *setting, ww_err *err);

/* Records in a run which of the programs measured it, and how. */
void ww_suite_sign(const ww_suite *suite, size_t index, ww_run *run);

/* The index of the program that signed the run; `count` if it is none of these. */
size_t ww_suite_find_signer(const ww_suite *suite, const ww_run *run);

void ww_suite_free(ww_suite *suite);

#endif
