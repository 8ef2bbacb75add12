#include "kernels/common/tile_policy.h"

#include "kernels/common/delay_policy.h"
#include "kernels/common/tiles.h"

static const char *const load_algorithms[] = {"direct", "vectorize", "warp_transpose", NULL};
static const char *const load_modifiers[] = {"default", "ca", "cg", "cs", "ldg", NULL};
static const char *const scan_algorithms[] = {"warp_scans", "raking", NULL};

static const ww_policy_field lookback_fields[] = {
    {WW_FIELD(ww_lookback_policy, threads_per_block), WW_WARP, 1024, WW_WARP},
    {WW_FIELD(ww_lookback_policy, items_per_thread), 1, 128},
    {WW_FIELD(ww_lookback_policy, load_algorithm), .choices = load_algorithms, .gpu_only = true},
    {WW_FIELD(ww_lookback_policy, load_modifier), .choices = load_modifiers, .gpu_only = true},
    {WW_FIELD(ww_lookback_policy, scan_algorithm), .choices = scan_algorithms, .gpu_only = true},
    WW_DELAY_FIELDS(ww_lookback_policy, lookback_delay, false),
    {0},
};

static const ww_policy_field lookahead_fields[] = {
    {WW_FIELD(ww_lookahead_policy, threads_per_block), 2 * WW_WARP, 1024, WW_WARP},
    {WW_FIELD(ww_lookahead_policy, items_per_thread), 1, 128},
    {WW_FIELD(ww_lookahead_policy, stages), 2, 8, .gpu_only = true},
    {WW_FIELD(ww_lookahead_policy, tiles_ahead), 1, 4},
    {WW_FIELD(ww_lookahead_policy, blocks_per_sm), 1, 4, .gpu_only = true},
    {WW_FIELD(ww_lookahead_policy, poll_ns), 0, WW_MAX_DELAY_NS},
    {0},
};

const ww_policy_block ww_tile_policy_blocks[WW_ALGORITHM_COUNT] = {
    [WW_LOOKBACK] = {offsetof(ww_tile_policy, lookback), lookback_fields, 70},
    [WW_LOOKAHEAD] = {offsetof(ww_tile_policy, lookahead), lookahead_fields, 90},
};

int ww_tile_policy_threads(const ww_tile_policy *policy)
{
    return policy->algorithm == WW_LOOKBACK ? policy->lookback.threads_per_block
                                            : policy->lookahead.threads_per_block;
}

int ww_tile_policy_items(const ww_tile_policy *policy)
{
    if (policy->algorithm == WW_LOOKBACK)
        return policy->lookback.threads_per_block * policy->lookback.items_per_thread;
    return (policy->lookahead.threads_per_block - WW_WARP) * policy->lookahead.items_per_thread;
}

int ww_tile_policy_check_with(const ww_tile_policy *policy, int most_items, ww_err *err)
{
    const ww_lookahead_policy *lookahead = &policy->lookahead;

    if (policy->algorithm == WW_LOOKAHEAD && lookahead->tiles_ahead >= lookahead->stages)
        return WW_FAIL(err, "'tiles_ahead' must be from 1 to %d for %d 'stages', not %d",
                       lookahead->stages - 1, lookahead->stages, lookahead->tiles_ahead);
    if (ww_tile_policy_items(policy) > most_items)
        return WW_FAIL(err,
                       "'threads_per_block' and 'items_per_thread' must make a tile of at most %d "
                       "items, not %d",
                       most_items, ww_tile_policy_items(policy));
    return 0;
}

int ww_tile_policy_check(const void *policy, ww_err *err)
{
    return ww_tile_policy_check_with(policy, WW_MAX_TILE_ITEMS, err);
}

bool ww_tile_policy_may_fit(const ww_tile_policy *policy, const ww_device_info *device,
                            size_t item_bytes, size_t work_bytes)
{
    enum {                   /* each at most */
        STAGE_PADDING = 384, /* around the items of two arrays */
        WARP_BYTES = 16,     /* for its total in the block's scan */
        PROTOCOL_BYTES = 96,
    };
    size_t stages = policy->algorithm == WW_LOOKAHEAD ? (size_t)policy->lookahead.stages : 1;
    size_t items = (size_t)ww_tile_policy_items(policy);
    size_t warps = (size_t)ww_tile_policy_threads(policy) / WW_WARP;
    size_t bytes = stages * (items * item_bytes + STAGE_PADDING) + items * work_bytes +
                   warps * WARP_BYTES + PROTOCOL_BYTES;

    return !device->is_gpu || bytes <= device->shared_bytes;
}
