/* What a rename does to names (docs/reference/commands.md#rename). */
#ifndef WW_CORE_RUN_RENAME_H
#define WW_CORE_RUN_RENAME_H

#include "core/base/json.h"

typedef enum {
    WW_RENAME_BENCHMARK,
    WW_RENAME_PROGRAM,
    WW_RENAME_DEVICE,
    WW_RENAME_AXIS,
    WW_RENAME_ADDED_AXIS,
    WW_RENAME_KIND_COUNT,
} ww_rename_kind;

extern const char *const ww_rename_kind_names[WW_RENAME_KIND_COUNT];

/* In the functions below, `renames` is an array of {kind, old, new, benchmark} as in the table
 * rename. They apply in order. */

/* The present name of a device or a program, borrowed from an argument. Accepts NULL. */
const char *ww_renamed(const json_t *renames, ww_rename_kind kind, const char *name);

/* The present {benchmark, axes} of such an object, for the caller to release. `program` is that of
 * its run as the document names it, or NULL. */
json_t *ww_renamed_state(const json_t *renames, const json_t *state, const char *program);

/* An array of `series`, which has a benchmark and axes, and of copies with the names that documents
 * may have given it before the renames. */
json_t *ww_with_former_names(const json_t *renames, json_t *series);

#endif
