/* The inputs of the suites that work on runs, values and selections. This file is C for the host
 * and, embedded as text, CUDA for a GPU, so both make the same items.
 *
 * They are made in parallel, in chunks; a chunk's last run is cut short. */
#ifndef WW_BENCH_SUITES_TILE_INPUT_H
#define WW_BENCH_SUITES_TILE_INPUT_H

#ifndef __CUDACC__
#include "common_input.h"
#endif

/* What the byte counts depend on. */
typedef struct {
    uint64_t marked;    /* the runs, or the selected items */
    uint64_t long_runs; /* of more than one item */
} input_counts;

typedef struct {
    void *items;
    uint64_t count, item_size;
    uint64_t chunk_items;
    input_counts *chunk_counts;

    uint64_t max_length; /* of a run */

    uint64_t percent; /* of the items that are selected */
    uint8_t *flags;   /* optional */

    uint64_t is_real;
} tile_recipe;

/* Keys cycle through 63 values, and neighbouring chunks use different ones. Each is one byte
 * repeated, which is an ordinary number in every type. */
__device__ static inline uint64_t key_of(uint64_t chunk, uint64_t run)
{
    return (1 + run % 63 + chunk % 2 * 63) * 0x0101010101010101;
}

__device__ static inline uint64_t chunk_end(tile_recipe recipe, uint64_t chunk)
{
    return (chunk + 1) * recipe.chunk_items < recipe.count ? (chunk + 1) * recipe.chunk_items
                                                           : recipe.count;
}

/* Runs whose lengths are uniform from 1 to the maximum. */
__device__ static inline void fill_runs(tile_recipe recipe, uint64_t chunk)
{
    uint64_t random = (chunk + 1) * 0x9e3779b97f4a7c15, end = chunk_end(recipe, chunk), left = 0,
             key = 0;
    input_counts counts = {0, 0};

    for (uint64_t at = chunk * recipe.chunk_items; at < end; at++, left--) {
        if (!left) {
            random = (random ^ random >> 29) * 0xbf58476d1ce4e5b9 + 1;
            left = 1 + ((random >> 32) * recipe.max_length >> 32);
            key = key_of(chunk, counts.marked++);
            counts.long_runs += left > 1 && at + 1 < end;
        }
        put_item(recipe.items, recipe.item_size, at, key);
    }
    recipe.chunk_counts[chunk] = counts;
}

__device__ static inline int is_chosen(tile_recipe recipe, uint64_t at)
{
    return (scrambled(at) >> 32) * 100 >> 32 < recipe.percent;
}

/* Runs that start at each chosen item, and with each chunk. */
__device__ static inline void fill_chosen_runs(tile_recipe recipe, uint64_t chunk)
{
    input_counts counts = {0, 0};

    for (uint64_t at = chunk * recipe.chunk_items; at < chunk_end(recipe, chunk); at++) {
        counts.marked += !counts.marked || is_chosen(recipe, at);
        put_item(recipe.items, recipe.item_size, at, key_of(chunk, counts.marked));
    }
    recipe.chunk_counts[chunk] = counts;
}

/* Random integers, which are negative if they are chosen. */
__device__ static inline void fill_chosen_items(tile_recipe recipe, uint64_t chunk)
{
    uint64_t bits = 8 * recipe.item_size;
    input_counts counts = {0, 0};

    for (uint64_t at = chunk * recipe.chunk_items; at < chunk_end(recipe, chunk); at++) {
        uint64_t chosen = is_chosen(recipe, at);

        put_item(recipe.items, recipe.item_size, at,
                 chosen << (bits - 1) | scrambled(~at) >> (65 - bits));
        if (recipe.flags)
            recipe.flags[at] = (uint8_t)chosen;
        counts.marked += chosen;
    }
    recipe.chunk_counts[chunk] = counts;
}

/* Random integers. As floating-point numbers they are from -3 to 3, so that every order of adding
 * them is exact. */
__device__ static inline void put_value(tile_recipe recipe, uint64_t at)
{
    int small = (int)(scrambled(at) % 7) - 3;

    if (!recipe.is_real)
        put_item(recipe.items, recipe.item_size, at, scrambled(at));
    else if (recipe.item_size == sizeof(float))
        ((float *)recipe.items)[at] = (float)small;
    else
        ((double *)recipe.items)[at] = small;
}

GENERATOR(fill_runs, tile_recipe)
GENERATOR(fill_chosen_runs, tile_recipe)
GENERATOR(fill_chosen_items, tile_recipe)
GENERATOR(put_value, tile_recipe)

#endif
