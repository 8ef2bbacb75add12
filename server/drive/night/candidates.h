/* The variants that `warpwatch run` builds and measures beside a program's default. Their results
 * join the default's run as candidate policies (docs/tuning.md). */
#ifndef WW_SERVER_DRIVE_NIGHT_CANDIDATES_H
#define WW_SERVER_DRIVE_NIGHT_CANDIDATES_H

#include "server/drive/program/program.h"
#include "server/drive/variant/build.h"
#include "server/drive/variant/ranges.h"

typedef struct {
    char *name;
    json_t *macros; /* NULL for the baseline */
    ww_build build;
} ww_named_variant;

/* A zeroed one has none, and changes nothing. */
typedef struct {
    const char *build; /* a line for the shell */
    int build_timeout_s;
    ww_named_variant *at; /* the first is `default` */
    size_t count;
    char *folder, *file_name;
} ww_candidates;

/* Reads each [NAME:]VARIANT, and refuses what cannot work with these programs. The caller frees
 * the candidates either way. */
int ww_candidates_plan(ww_candidates *candidates, const ww_strings *texts, const ww_ranges *ranges,
                       ww_program *programs, size_t program_count, ww_err *err);

/* Builds them side by side, unless that is done, and points the program at the default's build if
 * it has one. Only the failure of that build is an error here. */
int ww_candidates_build(ww_candidates *candidates, ww_program_setting *setting, ww_program *program,
                        ww_err *err);

/* Measures each in the selected states, and adds its results to `runs`, which are the default's.
 * Appends a sentence to `problems` for each that cannot be built or fails. */
void ww_candidates_measure(const ww_candidates *candidates, ww_program_setting *setting,
                           const ww_program *program, const ww_program_selection *selection,
                           const char *stem, ww_runs *runs, ww_strings *problems);

/* Renames the policy in these series where it is a variant, of which the program knows nothing. */
void ww_candidates_ask_as_default(const ww_candidates *candidates, json_t *all_series);

/* Removes what was built. */
void ww_candidates_free(ww_candidates *candidates);

#endif
