/* The right answer, as plainly as it can be put. */
#include "kernels/algorithms/three_way_partition/partition.h"
#include "kernels/runtime/device/types.h"

/* By whether an item passes the first predicate, and the second. */
static const int part_if[2][2] = {{2, 1}, {0, 0}};

/* NOLINTBEGIN(bugprone-macro-parentheses): Item is a type */
#define COMPARE(relation, OP, Item)                                                                \
    case relation:                                                                                 \
        return item OP bound;

#define DEFINE_PARTITION(type, Item)                                                               \
    static bool passes_##type(const ww_predicate *predicate, Item item)                            \
    {                                                                                              \
        Item bound = *(const Item *)&predicate->bound;                                             \
                                                                                                   \
        switch (predicate->relation) {                                                             \
            WW_EACH_RELATION(COMPARE, Item)                                                        \
        default:                                                                                   \
            return predicate->function(&item, &predicate->bound);                                  \
        }                                                                                          \
    }                                                                                              \
                                                                                                   \
    static void partition_##type(const ww_three_way_partition_args *args, uint64_t counts[3])      \
    {                                                                                              \
        const Item *items = args->input;                                                           \
                                                                                                   \
        for (uint64_t i = 0; i < args->items; i++) {                                               \
            bool first = passes_##type(&args->predicates[0], items[i]);                            \
            bool second = passes_##type(&args->predicates[1], items[i]);                           \
            int part = part_if[first][second];                                                     \
                                                                                                   \
            ((Item *)args->parts[part])[counts[part]++] = items[i];                                \
        }                                                                                          \
    }
/* NOLINTEND(bugprone-macro-parentheses) */
WW_EACH_TYPE(DEFINE_PARTITION)

int ww_three_way_partition_reference(const ww_three_way_partition_args *args, ww_err *err)
{
#define ROW(type, Item) [type] = partition_##type,
    static void (*const partition[WW_TYPE_COUNT])(const ww_three_way_partition_args *,
                                                  uint64_t *) = {WW_EACH_TYPE(ROW)};
    uint64_t counts[3] = {0};

    if (ww_partition_check_args(args, false, err))
        return -1;
    partition[args->type](args, counts);
    args->counts[0] = counts[0];
    args->counts[1] = counts[1];
    return 0;
}
