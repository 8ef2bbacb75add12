/* The input of the three_way_partition suite: each item is the bitwise AND of some draws that are
 * uniform from 0 to the type's largest value. This file is C for the host and, embedded as text,
 * CUDA for a GPU, so both make the same items. */
#ifndef WW_BENCH_SUITES_PARTITION_INPUT_H
#define WW_BENCH_SUITES_PARTITION_INPUT_H

#ifndef __CUDACC__
#include "common_input.h"
#endif

typedef struct {
    void *items;
    uint64_t item_size;
    uint64_t value_bits; /* of an integer type, without its sign */
    double largest_real; /* of a floating-point type; otherwise 0 */
    uint64_t draws;      /* with none, every item is half the largest value */
} partition_recipe;

/* The bits of the item that is `fraction` / 2^64 of the largest. */
__device__ static inline uint64_t scaled_item(partition_recipe recipe, uint64_t fraction)
{
    union {
        float narrow;
        double wide;
        uint64_t bits;
    } item;
    double real = (double)(fraction >> 11) / (double)(1ULL << 53) * recipe.largest_real;

    if (!recipe.largest_real)
        return fraction >> (64 - recipe.value_bits);
    item.bits = 0;
    if (recipe.item_size == sizeof item.narrow)
        item.narrow = (float)real;
    else
        item.wide = real;
    return item.bits;
}

__device__ static inline void make_item(partition_recipe recipe, uint64_t at)
{
    uint64_t bits = recipe.draws ? ~0ULL : scaled_item(recipe, 1ULL << 63);

    for (uint64_t draw = 0; draw < recipe.draws; draw++)
        bits &= scaled_item(recipe, scrambled(at * recipe.draws + draw));
    put_item(recipe.items, recipe.item_size, at, bits);
}

GENERATOR(make_item, partition_recipe)

#endif
