/* The kinds of benchmark program, and how each is asked for a file of results or for a part of its
 * suite. A kind is one row in kind.c. Nothing here starts a program. */
#ifndef WW_SERVER_DRIVE_PROGRAM_KIND_H
#define WW_SERVER_DRIVE_PROGRAM_KIND_H

#include "core/base/json.h"

typedef struct {
    const char *name;
    const char *help_text;   /* is in its answer to --help */
    const char *output_line; /* starts a line of its usual output, if no variable gives it a file */
    const char *output_option; /* takes the file of results; NULL where a variable names it */
    const char *own_output;    /* an option with which the results would go past warpwatch */

    /* The rest is for a program that warpwatch narrows through its filters. */
    const char *list_option; /* prints what the program can measure */
    /* The states that make up `series`, or all for NULL, as an array of values for `select`.
     * `listing` is the answer to list_option, or "". The array is empty if it cannot tell them. */
    json_t *(*find_states)(const char *listing, const ww_strings *arguments, const json_t *series);
    /* Appends the arguments that measure only those states, with the user's other settings. */
    void (*select)(const ww_strings *arguments, const json_t *states, ww_strings *selected);
    /* Appends the arguments that run each state once, between cuProfilerStart and cuProfilerStop.
     * NULL if the kind has no such way. */
    void (*profile)(const ww_strings *arguments, ww_strings *profiling);
} ww_program_kind;

extern const ww_program_kind ww_kind_harness, ww_kind_nvbench, ww_kind_gbench;

/* Any other program. It gets variables and the placeholder, and always runs whole. */
extern const ww_program_kind ww_kind_other;

/* The kinds that can be recognised, up to a NULL. */
extern const ww_program_kind *const ww_known_kinds[];

/* Whether a series of a report is of this benchmark, which it may call PROGRAM/NAME. */
bool ww_series_is_of(const json_t *series, const char *benchmark);

#endif
