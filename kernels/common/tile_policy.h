/* The fields of ww_tile_policy, for the algorithms that use it. */
#ifndef WW_KERNELS_COMMON_TILE_POLICY_H
#define WW_KERNELS_COMMON_TILE_POLICY_H

#include "kernels/runtime/policy/policy.h"

/* The members of such an algorithm's ww_policy_type. */
extern const ww_policy_block ww_tile_policy_blocks[WW_ALGORITHM_COUNT];
int ww_tile_policy_check(const void *policy, ww_err *err);

/* That check, for an algorithm whose tiles must be smaller. */
int ww_tile_policy_check_with(const ww_tile_policy *policy, int most_items, ww_err *err);

/* Whether the tiles fit in shared memory, when an item of all inputs together has `item_bytes` and
 * the work needs `work_bytes` more for each. */
bool ww_tile_policy_may_fit(const ww_tile_policy *policy, const ww_device_info *device,
                            size_t item_bytes, size_t work_bytes);

int ww_tile_policy_threads(const ww_tile_policy *policy);
int ww_tile_policy_items(const ww_tile_policy *policy);

#endif
