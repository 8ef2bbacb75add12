/* What differs between the kernels of two results: a change's `kernel_diff` (docs/kernels.md). */
#ifndef WW_SERVER_JUDGE_KERNELS_DIFF_H
#define WW_SERVER_JUDGE_KERNELS_DIFF_H

#include "core/base/json.h"

/* An array of {kernel, fields, summary}, with the largest launch first. `fields` maps each figure
 * that differs to {old, new}. The array is empty if the lists are known to be the same, and the
 * result is null if nothing shows whether they are. */
json_t *ww_diff_kernels(const json_t *old, const json_t *new, const char *device);

/* Whether all that differs is the number of blocks, as when the same kernels get more work. */
bool ww_only_grids_differ(const json_t *diff);

#endif
