/* Batched copy: many buffers of any size and alignment, each to its own destination. */
#ifndef WARPWATCH_BATCHED_COPY_H
#define WARPWATCH_BATCHED_COPY_H

#include <warpwatch/policy.h>

WW_BEGIN_API

/* Under both algorithms one kernel copies the small buffers and queues the large ones, and
 * another spreads those over the grid, tile by tile. docs/reference/batched-copy.md explains the
 * fields. */
typedef struct {
    int threads_per_block;
    int bytes_per_thread;
} ww_large_buffer_policy;

typedef struct {
    int threads_per_block;
    int buffers_per_thread;
    int bytes_per_thread;
    int prefer_pow2_bits;
    int block_level_tile_size;
    int warp_level_threshold;
    int block_level_threshold;
    ww_delay_policy buffer_lookback_delay;
    ww_delay_policy block_lookback_delay;
} ww_small_buffer_policy;

typedef struct {
    ww_small_buffer_policy small_buffer;
    ww_large_buffer_policy large_buffer;
} ww_batched_copy_lookback_policy;

typedef struct {
    int threads_per_block;
    int blocks_per_sm;
    int buffers_per_warp;
    int bytes_per_thread;
    int vectors_per_thread;
    int prefetch_bytes;
    int group_bytes;
    int vector_threshold;
    int block_level_threshold;
    int block_level_tile_size;
    ww_large_buffer_policy large_buffer;
} ww_batched_copy_lookahead_policy;

typedef struct {
    ww_algorithm algorithm;
    ww_batched_copy_lookback_policy lookback;
    ww_batched_copy_lookahead_policy lookahead;
} ww_batched_copy_policy;

/* A selector is asked about `size_type` and the number of buffers. */
extern const ww_policy_type ww_batched_copy_policy_type;

/* The three arrays and the buffers are in device memory. Sources may overlap each other; a
 * destination overlaps nothing. The pointers of an empty buffer are never followed. */
typedef struct {
    ww_type size_type; /* WW_U32 or WW_U64 */
    uint64_t buffers;  /* at most 2^31, of less than 8 TiB together */
    const void *const *sources;
    void *const *destinations;
    const void *sizes; /* in bytes */

    /* At least what ww_batched_copy_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_batched_copy_args;

/* Compiles and loads the kernels, and says how much scratch memory they need. Reads only
 * `size_type` and `buffers`. With a NULL policy the device's selector picks one. Fails as
 * WW_ERR_UNSUPPORTED when the device cannot run the policy. */
int ww_batched_copy_prepare(ww_device *device, const ww_batched_copy_args *args,
                            const ww_batched_copy_policy *policy, size_t *scratch_bytes,
                            ww_err *err);

/* Queues the copies on the device's stream. */
int ww_batched_copy(ww_device *device, const ww_batched_copy_args *args,
                    const ww_batched_copy_policy *policy, ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_batched_copy_reference(const ww_batched_copy_args *args, ww_err *err);

/* The same work by cub::DeviceMemcpy, for comparison. Both fail as WW_ERR_UNSUPPORTED without the
 * optional CUB module, and on the host. */
int ww_batched_copy_cub_prepare(ww_device *device, const ww_batched_copy_args *args,
                                size_t *scratch_bytes, ww_err *err);
int ww_batched_copy_cub(ww_device *device, const ww_batched_copy_args *args, ww_err *err);

WW_END_API
#endif
