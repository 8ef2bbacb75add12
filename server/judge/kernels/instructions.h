/* How the instructions of two kernels differ. */
#ifndef WW_SERVER_JUDGE_KERNELS_INSTRUCTIONS_H
#define WW_SERVER_JUDGE_KERNELS_INSTRUCTIONS_H

#include "core/base/json.h"

/* {count: {old, new}, opcodes: {NAME: {old, new}}, summary, diff}. `diff` lists the lines of a
 * unified diff, and is null for kernels that are too long to align. */
json_t *ww_diff_listings(const ww_strings *old, const ww_strings *new);

/* The same for two entries of `machine_code`. Fails as ww_disassemble does. */
json_t *ww_diff_instructions(const json_t *old, const json_t *new, ww_err *err);

#endif
