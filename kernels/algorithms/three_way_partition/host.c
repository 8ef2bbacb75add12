/* The partition of one tile on the host. Items are tested a chunk at a time, so that the relation
 * is chosen outside the loop and the compiler can vectorise it. */
#include "core/base/alloc.h"
#include "kernels/algorithms/three_way_partition/partition.h"
#include "kernels/runtime/device/types.h"

enum {
    CHUNK = 512
};

/* Sets each flag to 0 or 1. */
typedef void test_function(const ww_predicate *predicate, const void *input, size_t count,
                           uint8_t *restrict flags);

/* Appends each item to the part that its number names. */
typedef void scatter_function(const void *input, const uint8_t *numbers, size_t count,
                              void **parts);

/* NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */
#define TEST_ALL(relation, OP, Item)                                                               \
    case relation:                                                                                 \
        for (size_t i = 0; i < count; i++)                                                         \
            flags[i] = items[i] OP bound;                                                          \
        break;

#define DEFINE_STEPS(type, Item)                                                                   \
    static void test_##type(const ww_predicate *predicate, const void *input, size_t count,        \
                            uint8_t *restrict flags)                                               \
    {                                                                                              \
        const Item *items = input, bound = *(const Item *)&predicate->bound;                       \
                                                                                                   \
        switch (predicate->relation) {                                                             \
            WW_EACH_RELATION(TEST_ALL, Item)                                                       \
        default:                                                                                   \
            for (size_t i = 0; i < count; i++)                                                     \
                flags[i] = predicate->function(&items[i], &predicate->bound);                      \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void scatter_##type(const void *input, const uint8_t *restrict numbers, size_t count,   \
                               void **parts)                                                       \
    {                                                                                              \
        Item *first = parts[0], *second = parts[1], *third = parts[2];                             \
                                                                                                   \
        for (size_t i = 0; i < count; i++) {                                                       \
            Item *const next[] = {first, second, third}; /* a branch could not be predicted */     \
                                                                                                   \
            *next[numbers[i]] = ((const Item *)input)[i];                                          \
            first += numbers[i] == 0;                                                              \
            second += numbers[i] & 1;                                                              \
            third += numbers[i] >> 1;                                                              \
        }                                                                                          \
        parts[0] = first, parts[1] = second, parts[2] = third;                                     \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_STEPS)

#define ROW(type, Item) [type] = {test_##type, scatter_##type},
static const struct {
    test_function *test;
    scatter_function *scatter;
} steps[WW_TYPE_COUNT] = {WW_EACH_TYPE(ROW)};

static const void *item_at(const ww_three_way_partition_args *args, ww_u64 index)
{
    return (const char *)args->input + index * ww_type_size(args->type);
}

/* Gives each item the number of its part. */
static void classify(const ww_three_way_partition_args *args, ww_u64 first, size_t count,
                     uint8_t *numbers)
{
    uint8_t second[CHUNK];

    steps[args->type].test(&args->predicates[0], item_at(args, first), count, numbers);
    steps[args->type].test(&args->predicates[1], item_at(args, first), count, second);
    for (size_t i = 0; i < count; i++)
        numbers[i] = numbers[i] ? 0 : 2 - second[i];
}

static ww_totals count_tile(const void *args, const ww_host_tile *tile)
{
    uint32_t firsts = 0, seconds = 0;
    uint8_t numbers[CHUNK];

    for (ww_u64 first = tile->begin; first < tile->end; first += CHUNK) {
        size_t count = WW_MIN(CHUNK, tile->end - first);

        classify(args, first, count, numbers);
        for (size_t i = 0; i < count; i++) {
            firsts += numbers[i] == 0;
            seconds += numbers[i] == 1;
        }
    }
    return (ww_totals){firsts, seconds};
}

static void emit_tile(const void *context, const ww_host_tile *tile)
{
    const ww_three_way_partition_args *args = context;
    ww_u64 before[] = {tile->before.first, tile->before.second,
                       tile->begin - tile->before.first - tile->before.second};
    uint8_t numbers[CHUNK];
    void *parts[3];

    for (int part = 0; part < 3; part++)
        parts[part] = (char *)args->parts[part] + before[part] * ww_type_size(args->type);
    for (ww_u64 first = tile->begin; first < tile->end; first += CHUNK) {
        size_t count = WW_MIN(CHUNK, tile->end - first);

        classify(args, first, count, numbers);
        steps[args->type].scatter(item_at(args, first), numbers, count, parts);
    }
}

ww_host_work ww_partition_host_work(const ww_three_way_partition_args *args)
{
    return (ww_host_work){args, count_tile, emit_tile, ww_add_totals};
}
