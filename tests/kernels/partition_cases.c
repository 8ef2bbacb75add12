#include "tests/kernels/partition_cases.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/common/tile_policy.h"
#include "kernels/runtime/device/types.h"

#define EXPRESSION x != x || (T)(x / 2) < bound
#define TEXT_OF(...) #__VA_ARGS__
#define TEXT(...) TEXT_OF(__VA_ARGS__)

#define DEFINE_CUSTOM(type, Item)                                                                  \
    static bool custom_##type(const void *item, const ww_value *limit)                             \
    {                                                                                              \
        typedef Item T;                                                                            \
        T x = *(const T *)item, bound = *(const T *)limit;                                         \
                                                                                                   \
        return EXPRESSION;                                                                         \
    }
WW_EACH_TYPE(DEFINE_CUSTOM) /* NOLINT(misc-redundant-expression): the test for a NaN */

ww_predicate predicate_of(ww_type type, ww_relation relation)
{
#define ROW(type, Item) [type] = custom_##type,
    static bool (*const functions[])(const void *, const ww_value *) = {WW_EACH_TYPE(ROW)};

    if (relation != WW_CUSTOM)
        return (ww_predicate){relation};
    return (ww_predicate){WW_CUSTOM, .expression = TEXT(EXPRESSION), .function = functions[type]};
}

static ww_three_way_partition_args problem_of(const variant *tried, uint64_t items)
{
    return (ww_three_way_partition_args){
        tried->type,
        items,
        {predicate_of(tried->type, tried->options % RELATIONS),
         predicate_of(tried->type, tried->options / RELATIONS % RELATIONS)}};
}

static int part_of(ww_three_way_partition_args args, uint64_t item)
{
    uint64_t counts[2], output;
    ww_err err;

    args = (ww_three_way_partition_args){
        args.type, 1, {args.predicates[0], args.predicates[1]}, &item, {&output, &output, &output},
        counts};
    assert_ok(ww_three_way_partition_reference(&args, &err), &err);
    return counts[0] ? 0 : counts[1] ? 1 : 2;
}

/* Half the items are near a bound, or equal to it. */
static uint64_t draw_item(const ww_three_way_partition_args *args, ww_random *random)
{
    uint64_t choice = ww_random_below(random, 8);
    uint64_t item = choice < 4 ? args->predicates[choice % 2].bound.u64 : ww_random_bits(random);

    if (choice >= 2)
        next_item(args->type, &item, random);
    return item;
}

/* Returns an item of the wanted part, if these tries find one. */
static uint64_t draw_bounds(ww_three_way_partition_args *args, int wanted, ww_random *random)
{
    uint64_t item = 0;

    for (int tries = 0; tries < 100; tries++) {
        for (int i = 0; i < 2; i++) {
            args->predicates[i].bound.u64 = ww_random_bits(random);
            next_item(args->type, &args->predicates[i].bound.u64, random);
        }
        item = draw_item(args, random);
        if (wanted == ANY_PARTS || part_of(*args, item) == wanted)
            break;
    }
    return item;
}

static char *make_items(ww_three_way_partition_args *args, int only_part, ww_random *random)
{
    size_t size = ww_type_size(args->type);
    char *items = ww_alloc(args->items, size);
    uint64_t item = draw_bounds(args, only_part, random);

    for (uint64_t i = 0; i < args->items; i++) {
        uint64_t drawn = draw_item(args, random);

        if (only_part == ANY_PARTS || part_of(*args, drawn) == only_part)
            item = drawn;
        memcpy(items + i * size, &item, size);
    }
    return items;
}

static int prepare(ww_device *device, const variant *tried, ww_err *err)
{
    ww_three_way_partition_args args = problem_of(tried, 1);

    return ww_three_way_partition_prepare(device, &args, &tried->policy.tile, &args.scratch_bytes,
                                          err);
}

static int launch(ww_device *device, const void *args, const void *policy, ww_err *err)
{
    return ww_three_way_partition(device, args, policy, err);
}

void partition_check(ww_device *device, const variant *tried, partition_input input, int launches,
                     ww_random *random)
{
    static const char *const names[] = {"the first part", "the second part", "the third part"};
    ww_three_way_partition_args args = problem_of(tried, input.items);
    size_t size = ww_type_size(args.type);
    char *items = make_items(&args, input.only_part, random);
    char *what = describe_case(&partition_subject, tried,
                               ww_format("%" PRIu64 " items, only part %d, skew %zu", input.items,
                                         input.only_part, input.skew));
    ww_three_way_partition_args right = args;
    test_bed bed = {device, random};
    ww_err err;

    assert_ok(ww_three_way_partition_prepare(device, &args, &tried->policy.tile,
                                             &args.scratch_bytes, &err),
              &err);
    right.input = items;
    args.input = bed_input(&bed, items, input.items * size, input.skew * size);
    args.counts = bed_output(&bed, "counts", 8, 16, (void **)&right.counts);
    for (int part = 0; part < 3; part++)
        args.parts[part] =
            bed_output(&bed, names[part], size, input.items * size, &right.parts[part]);
    args.scratch = bed_scratch(&bed, args.scratch_bytes);
    assert_ok(ww_three_way_partition_reference(&right, &err), &err);
    bed_run(&bed, launch, &args, &tried->policy, launches, what);
    free(what);
    free(items);
}

/* No item and one; a tile, one fewer and one more; everything in one part; each unaligned too. */
static void check_edges(ww_device *device, const variant *tried, ww_random *random)
{
    uint64_t tile = (uint64_t)ww_tile_policy_items(&tried->policy.tile);
    size_t most_skew = 16 / ww_type_size(tried->type) - 1;
    const partition_input inputs[] = {
        {0, ANY_PARTS},           {1, ANY_PARTS},
        {1, 2, most_skew},        {2, ANY_PARTS, most_skew},
        {tile - 1, ANY_PARTS},    {tile, ANY_PARTS},
        {tile + 1, ANY_PARTS},    {tile - 1, ANY_PARTS, 1},
        {tile, ANY_PARTS, 1},     {2 * tile + 1, 0},
        {2 * tile, 1, most_skew}, {2 * tile - 1, 2, 1},
    };

    for (size_t i = 0; i < WW_COUNT(inputs); i++)
        partition_check(device, tried, inputs[i], 1, random);
}

static void check_random(ww_device *device, const variant *tried, int most_blocks, int launches,
                         ww_random *random)
{
    uint64_t half = most_blocks * (uint64_t)ww_tile_policy_items(&tried->policy.tile) / 2;
    partition_input input = {half + ww_random_below(random, half), ANY_PARTS};

    input.skew = ww_random_below(random, 16);
    partition_check(device, tried, input, launches, random);
}

const subject partition_subject = {&ww_three_way_partition_policy_type,
                                   WW_I8,
                                   WW_TYPE_COUNT,
                                   tile_bytes,
                                   prepare,
                                   check_edges,
                                   check_random};
