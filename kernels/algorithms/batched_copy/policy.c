/* The fields of ww_batched_copy_policy. */
#include "kernels/runtime/policy/policy.h"
#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/delay_policy.h"

enum {
    MIN_TILE_BYTES = 4096, /* so that 32 bits number the tiles of 8 TiB */
    MAX_TILE_BYTES = 1 << 20,
    MAX_THRESHOLD = 1 << 20,
};

#define BLOCK_SIZES WW_WARP, 1024, WW_WARP
#define TILE_SIZES MIN_TILE_BYTES, MAX_TILE_BYTES, 1024
#define LARGE_BUFFER_FIELDS(type)                                                                  \
    {WW_FIELD(type, large_buffer.threads_per_block), BLOCK_SIZES, .gpu_only = true},               \
    {                                                                                              \
        WW_FIELD(type, large_buffer.bytes_per_thread), WW_VECTOR_BYTES, 256, WW_VECTOR_BYTES,      \
            .gpu_only = true                                                                       \
    }

static const ww_policy_field lookback_fields[] = {
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.threads_per_block), BLOCK_SIZES},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.buffers_per_thread), 1, 16},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.bytes_per_thread), 1, 16,
     .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.prefer_pow2_bits), 0, 1,
     .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.block_level_tile_size), TILE_SIZES},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.warp_level_threshold), 0, MAX_THRESHOLD,
     .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookback_policy, small_buffer.block_level_threshold), 0,
     MAX_THRESHOLD},
    WW_DELAY_FIELDS(ww_batched_copy_lookback_policy, small_buffer.buffer_lookback_delay, false),
    WW_DELAY_FIELDS(ww_batched_copy_lookback_policy, small_buffer.block_lookback_delay, true),
    LARGE_BUFFER_FIELDS(ww_batched_copy_lookback_policy),
    {0},
};

static const ww_policy_field lookahead_fields[] = {
    {WW_FIELD(ww_batched_copy_lookahead_policy, threads_per_block), BLOCK_SIZES, .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, blocks_per_sm), 1, 16, .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, buffers_per_warp), 1, WW_WARP},
    {WW_FIELD(ww_batched_copy_lookahead_policy, bytes_per_thread), 1, 16, .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, vectors_per_thread), 1, 8, .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, prefetch_bytes), 0, 1024, 64},
    {WW_FIELD(ww_batched_copy_lookahead_policy, group_bytes), 256, MAX_THRESHOLD, .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, vector_threshold), 0, MAX_THRESHOLD,
     .gpu_only = true},
    {WW_FIELD(ww_batched_copy_lookahead_policy, block_level_threshold), 0, MAX_THRESHOLD},
    {WW_FIELD(ww_batched_copy_lookahead_policy, block_level_tile_size), TILE_SIZES},
    LARGE_BUFFER_FIELDS(ww_batched_copy_lookahead_policy),
    {0},
};

static const ww_policy_block blocks[WW_ALGORITHM_COUNT] = {
    [WW_LOOKBACK] = {offsetof(ww_batched_copy_policy, lookback), lookback_fields, 70},
    [WW_LOOKAHEAD] = {offsetof(ww_batched_copy_policy, lookahead), lookahead_fields, 70},
};

static int check_thresholds(const void *untyped, ww_err *err)
{
    const ww_batched_copy_policy *policy = untyped;
    bool looks_back = policy->algorithm == WW_LOOKBACK;
    int lower = looks_back ? policy->lookback.small_buffer.warp_level_threshold
                           : policy->lookahead.vector_threshold;
    int upper = ww_spread_policy_of(policy).threshold;

    if (lower > upper)
        return WW_FAIL(err, "'%s' must be at most 'block_level_threshold', which is %d, not %d",
                       looks_back ? "warp_level_threshold" : "vector_threshold", upper, lower);
    return 0;
}

const ww_policy_type ww_batched_copy_policy_type = {"batched_copy", sizeof(ww_batched_copy_policy),
                                                    .check = check_thresholds, .blocks = blocks};

/* Only to name the other kernels' constants. Policies that agree on them share those kernels. */
static const ww_policy_field survey_fields[] = {
    {WW_FIELD(ww_survey_policy, group_bytes)},
    {WW_FIELD(ww_survey_policy, threshold)},
    {0},
};

const ww_policy_type ww_survey_policy_type = {"batched_copy", sizeof(ww_survey_policy),
                                              survey_fields};

static const ww_policy_field spread_fields[] = {
    {WW_FIELD(ww_spread_policy, threads_per_block)},
    {WW_FIELD(ww_spread_policy, bytes_per_thread)},
    {WW_FIELD(ww_spread_policy, tile_bytes)},
    {0},
};

const ww_policy_type ww_spread_policy_type = {"batched_copy", sizeof(ww_spread_policy),
                                              spread_fields};

ww_spread_policy ww_spread_policy_of(const ww_batched_copy_policy *policy)
{
    const ww_batched_copy_lookback_policy *back = &policy->lookback;
    const ww_batched_copy_lookahead_policy *ahead = &policy->lookahead;

    if (policy->algorithm == WW_LOOKBACK)
        return (ww_spread_policy){
            back->large_buffer.threads_per_block, back->large_buffer.bytes_per_thread,
            back->small_buffer.block_level_tile_size, back->small_buffer.block_level_threshold};
    return (ww_spread_policy){ahead->large_buffer.threads_per_block,
                              ahead->large_buffer.bytes_per_thread, ahead->block_level_tile_size,
                              ahead->block_level_threshold};
}
