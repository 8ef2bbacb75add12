/* The input of the rle_encode suite: runs whose lengths are uniform from 1 to a maximum. This file
 * is C for the host and, embedded as text, CUDA for a GPU, so both make the same keys.
 *
 * It is made in parallel, in chunks; a chunk's last run is cut short.
 * Keys cycle through 63 values, and neighbouring chunks use different ones. Each is one byte
 * repeated, which is an ordinary number in every type. */
#ifndef WW_BENCH_SUITES_RLE_INPUT_H
#define WW_BENCH_SUITES_RLE_INPUT_H

#ifndef __CUDACC__
#include "common_input.h"
#endif

typedef struct {
    void *keys;
    uint64_t items, item_size;
    uint64_t chunk_items, max_length;
    uint64_t *chunk_runs; /* how many each chunk got */
} rle_recipe;

__device__ static inline void fill_chunk(rle_recipe recipe, uint64_t chunk)
{
    uint64_t random = (chunk + 1) * 0x9e3779b97f4a7c15, runs = 0, left = 0, key = 0;

    for (uint64_t at = chunk * recipe.chunk_items;
         at < (chunk + 1) * recipe.chunk_items && at < recipe.items; at++, left--) {
        if (!left) {
            random = (random ^ random >> 29) * 0xbf58476d1ce4e5b9 + 1;
            left = 1 + ((random >> 32) * recipe.max_length >> 32);
            key = (1 + runs++ % 63 + chunk % 2 * 63) * 0x0101010101010101;
        }
        put_item(recipe.keys, recipe.item_size, at, key);
    }
    recipe.chunk_runs[chunk] = runs;
}

GENERATOR(fill_chunk, rle_recipe)

#endif
