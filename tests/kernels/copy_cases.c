#include "tests/kernels/copy_cases.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/algorithms/batched_copy/copy.h"
#include "kernels/common/plan.h"

enum {
    ANY = -1, /* alignment: the buffer follows the one before it, closely or at once */
    LINE = 128,
};

typedef struct {
    size_t size;
    int from_alignment, to_alignment;
    size_t from, to; /* offsets, once it is placed */
} buffer;

typedef struct {
    buffer *at;
    size_t count;
    bool own_allocations; /* for the sources, whose ends a sanitizer then guards */
    enum {
        EITHER,
        TWO_STREAMS, /* the first and the second half take turns */
        SHUFFLED
    } order;
} batch;

static size_t place(size_t *end, size_t size, int alignment, ww_random *random)
{
    size_t start = *end + (alignment == ANY ? ww_random_below(random, 2) : 1);

    if (alignment != ANY)
        start += (alignment - start) % WW_VECTOR_BYTES;
    *end = start + size;
    return start;
}

static void shuffle(batch *buffers, ww_random *random)
{
    for (size_t i = buffers->count; i > 1; i--) {
        buffer *other = &buffers->at[ww_random_below(random, i)], last = buffers->at[i - 1];

        buffers->at[i - 1] = *other;
        *other = last;
    }
}

static void interleave(batch *buffers)
{
    buffer *mixed = ww_alloc(buffers->count, sizeof *mixed);

    for (size_t i = 0; i < buffers->count; i++)
        mixed[i] = buffers->at[i / 2 + i % 2 * ((buffers->count + 1) / 2)];
    free(buffers->at);
    buffers->at = mixed;
}

static char *random_bytes(size_t size, ww_random *random)
{
    uint64_t *words = ww_alloc(size / sizeof *words + 1, sizeof *words);

    for (size_t i = 0; i <= size / sizeof *words; i++)
        words[i] = ww_random_bits(random);
    return (char *)words;
}

/* Arrays in host memory, whose pointers are into `from` and `to`. An empty buffer's are NULL. */
static ww_batched_copy_args describe(const batch *buffers, ww_type size_type, const char *from,
                                     char *to)
{
    size_t size_bytes = ww_type_size(size_type);
    const void **sources = ww_alloc(buffers->count, sizeof *sources);
    void **destinations = ww_alloc(buffers->count, sizeof *destinations);
    char *sizes = ww_alloc(buffers->count, size_bytes);

    for (size_t i = 0; i < buffers->count; i++) {
        const buffer *one = &buffers->at[i];

        sources[i] = one->size ? from + one->from : NULL;
        destinations[i] = one->size ? to + one->to : NULL;
        memcpy(sizes + i * size_bytes, &one->size, size_bytes);
    }
    return (ww_batched_copy_args){size_type, buffers->count, sources, destinations, sizes};
}

static void free_arrays(const ww_batched_copy_args *args)
{
    free((void *)args->sources);
    free((void *)args->destinations);
    free((void *)args->sizes);
}

static ww_batched_copy_args upload(test_bed *bed, ww_batched_copy_args args)
{
    ww_batched_copy_args uploaded = args;

    uploaded.sources = bed_input(bed, args.sources, args.buffers * sizeof(void *), 0);
    uploaded.destinations = bed_input(bed, args.destinations, args.buffers * sizeof(void *), 0);
    uploaded.sizes = bed_input(bed, args.sizes, args.buffers * ww_type_size(args.size_type), 0);
    free_arrays(&args);
    return uploaded;
}

static int launch(ww_device *device, const void *args, const void *policy, ww_err *err)
{
    return ww_batched_copy(device, args, policy, err);
}

static ww_copy_header *kept_header; /* on the device, so that a graph can write it */

static int launch_and_keep_header(ww_device *device, const void *untyped, const void *policy,
                                  ww_err *err)
{
    const ww_batched_copy_args *args = untyped;

    return ww_batched_copy(device, args, policy, err) ||
           device->ops->copy(device, kept_header, ww_claim_scratch(args->scratch, 0, 0, err),
                             sizeof *kept_header, err);
}

/* Frees the batch. */
static void check(ww_device *device, const variant *tried, batch *buffers, int launches,
                  ww_random *random)
{
    size_t from_bytes = 0, to_bytes = 0;
    test_bed bed = {device, random};
    void *expected;
    ww_err err;

    for (buffer *one = buffers->at; one != buffers->at + buffers->count; one++) {
        one->from = place(&from_bytes, one->size, one->from_alignment, random);
        one->to = place(&to_bytes, one->size, one->to_alignment, random);
    }
    if (buffers->order == EITHER ? ww_random_below(random, 2) : buffers->order == SHUFFLED)
        shuffle(buffers, random);
    if (buffers->order == TWO_STREAMS)
        interleave(buffers);
    char *payload = random_bytes(from_bytes, random);
    char *what = describe_case(&copy_subject, tried,
                               ww_format("%zu buffers in %zu bytes", buffers->count, to_bytes));
    char *to = bed_output(&bed, "the destination", WW_VECTOR_BYTES, to_bytes, &expected);
    ww_batched_copy_args right = describe(buffers, tried->type, payload, expected);
    ww_batched_copy_args args =
        describe(buffers, tried->type, bed_input(&bed, payload, from_bytes, 0), to);

    for (size_t i = 0; buffers->own_allocations && i < buffers->count; i++)
        ((const void **)args.sources)[i] = bed_input(
            &bed, payload + buffers->at[i].from, buffers->at[i].size, buffers->at[i].from % LINE);
    args = upload(&bed, args);
    assert_ok(
        ww_batched_copy_reference(&right, &err) ||
            ww_batched_copy_prepare(device, &args, &tried->policy.copy, &args.scratch_bytes, &err),
        &err);
    args.scratch = bed_scratch(&bed, args.scratch_bytes);
    bed_run(&bed, kept_header ? launch_and_keep_header : launch, &args, &tried->policy, launches,
            what);
    free_arrays(&right);
    free(what);
    free(payload);
    free(buffers->at);
}

static void add(batch *buffers, size_t count, size_t least, size_t most, ww_random *random)
{
    while (count--)
        *WW_PUSH(buffers) = (buffer){least + ww_random_below(random, most - least + 1), ANY, ANY};
}

void copy_check_alignments(ww_device *device, const variant *tried, size_t least, size_t most,
                           ww_random *random)
{
    batch buffers = {0};

    for (size_t size = least; size <= most; size++)
        for (int pair = 0; pair < 16 * 16; pair++)
            *WW_PUSH(&buffers) = (buffer){size, pair / 16, pair % 16};
    check(device, tried, &buffers, 1, random);
}

void copy_check_huge_among_tiny(ww_device *device, const variant *tried, size_t huge, size_t tiny,
                                ww_random *random)
{
    batch buffers = {0};

    add(&buffers, tiny / 3, 0, 8, random);
    add(&buffers, 1, huge, huge, random);
    add(&buffers, tiny - tiny / 3, 0, 8, random);
    check(device, tried, &buffers, 1, random);
}

void copy_check_sorting(ww_device *device, const variant *tried, size_t count, size_t most,
                        ww_random *random)
{
    size_t large = (size_t)ww_spread_policy_of(&tried->policy.copy).threshold + 1;
    ww_copy_header header;
    ww_err err;

    kept_header = ww_device_alloc(device, sizeof header, &err);
    assert_ok(!kept_header, &err);
    for (int order = TWO_STREAMS; order <= SHUFFLED; order++) {
        batch buffers = {.order = order};

        add(&buffers, count - 2, 0, most, random);
        add(&buffers, 2, large, large + 100, random);
        check(device, tried, &buffers, order == SHUFFLED ? 2 : 1, random);
        assert_ok(ww_device_download(device, &header, kept_header, sizeof header, &err), &err);
        assert_int_equal(header.is_sorted, order == SHUFFLED);
    }
    ww_device_free(device, kept_header);
    kept_header = NULL;
}

void copy_check_sorting_for_a_small_cache(ww_device *device, ww_random *random)
{
    const size_t counts[] = {4095, 4096, 4097, 20011}, real_cache = device->info.cache_bytes;

    device->info.cache_bytes = 4 << 10;
    for (size_t i = 0; i < WW_COUNT(counts); i++) {
        variant shipped = shipped_variant(&copy_subject, device, i % 2 ? WW_U32 : WW_U64,
                                          WW_LOOKAHEAD, counts[i]);

        copy_check_sorting(device, &shipped, counts[i], 56, random);
    }
    device->info.cache_bytes = real_cache;
}

/* The buffers that a block takes at once. */
static size_t block_buffers(const ww_batched_copy_policy *policy)
{
    const ww_small_buffer_policy *small = &policy->lookback.small_buffer;

    if (policy->algorithm == WW_LOOKBACK)
        return (size_t)small->threads_per_block * small->buffers_per_thread;
    return (size_t)policy->lookahead.threads_per_block / WW_WARP *
           policy->lookahead.buffers_per_warp;
}

static size_t byte_threshold(const ww_batched_copy_policy *policy)
{
    return (size_t)(policy->algorithm == WW_LOOKBACK
                        ? policy->lookback.small_buffer.warp_level_threshold
                        : policy->lookahead.vector_threshold);
}

static size_t block_bytes(const variant *tried)
{
    ww_spread_policy spread = ww_spread_policy_of(&tried->policy.copy);

    return WW_MAX((size_t)WW_MAX(spread.tile_bytes, spread.threshold),
                  20 * block_buffers(&tried->policy.copy));
}

static int prepare(ww_device *device, const variant *tried, ww_err *err)
{
    ww_batched_copy_args args = {tried->type, 1 << 20}; /* enough to need every kernel */

    return ww_batched_copy_prepare(device, &args, &tried->policy.copy, &args.scratch_bytes, err);
}

/* No buffers; only empty ones; sizes around each threshold and around whole tiles; and a block's
 * buffers, one fewer and one more. */
static void check_edges(ww_device *device, const variant *tried, ww_random *random)
{
    ww_spread_policy spread = ww_spread_policy_of(&tried->policy.copy);
    size_t tile = (size_t)spread.tile_bytes, per_block = block_buffers(&tried->policy.copy);
    size_t edges[] = {1,    200,     byte_threshold(&tried->policy.copy), (size_t)spread.threshold,
                      tile, 3 * tile};
    batch none = {ww_alloc(1, sizeof(buffer))}, empty = {0}, around = {.own_allocations = true};

    check(device, tried, &none, 1, random);
    add(&empty, 40, 0, 0, random);
    check(device, tried, &empty, 1, random);
    for (size_t i = 0; i < WW_COUNT(edges); i++)
        for (size_t size = edges[i] - (edges[i] != 0); size <= edges[i] + 1; size++)
            add(&around, 1, size, size, random);
    check(device, tried, &around, 1, random);
    for (size_t count = WW_MAX(per_block - 1, 1); count <= per_block + 1; count++) {
        batch buffers = {0};

        add(&buffers, count - 1, 0, 3, random);
        add(&buffers, 1, (size_t)spread.threshold + 1, (size_t)spread.threshold + tile, random);
        check(device, tried, &buffers, 1, random);
    }
}

/* Stretches of buffers of like size, fewer in a stretch the larger they are. */
static void check_random(ww_device *device, const variant *tried, int most_blocks, int launches,
                         ww_random *random)
{
    ww_spread_policy spread = ww_spread_policy_of(&tried->policy.copy);
    size_t half = most_blocks * block_buffers(&tried->policy.copy) / 2 + 1;
    size_t count = half + ww_random_below(random, half);
    const size_t sizes[] = {1,
                            8,
                            64,
                            300,
                            2 * byte_threshold(&tried->policy.copy),
                            2 * (size_t)spread.threshold,
                            3 * (size_t)spread.tile_bytes};
    batch buffers = {0};

    while (buffers.count < count) {
        size_t most = sizes[ww_random_below(random, WW_COUNT(sizes))];

        add(&buffers, 1 + ww_random_below(random, 1 + 4096 / (most + 32)), 0, most, random);
    }
    check(device, tried, &buffers, launches, random);
}

const subject copy_subject = {
    &ww_batched_copy_policy_type, WW_U32, 2, block_bytes, prepare, check_edges, check_random};
