/* The input of the batched_copy suites: buffers of uniform size, packed end to end. This file is C
 * for the host and, embedded as text, CUDA for a GPU, so both make the same buffers.
 *
 * The sizes in the second half mirror those in the first, so each such pair has the same sum and
 * the number of buffers is known beforehand. Up to two more hold what is left. */
#ifndef WW_BENCH_SUITES_COPY_INPUT_H
#define WW_BENCH_SUITES_COPY_INPUT_H

#ifndef __CUDACC__
#include "common_input.h"
#endif

enum {
    CHUNK_BUFFERS = 512
};

typedef struct {
    uint64_t least, most; /* bytes in a buffer */
    uint64_t pairs, buffers;
    uint64_t spacing; /* only one of each so many buffers has a size; the others are empty */
    uint64_t last_sizes[2];
    void *sizes;
    uint64_t size_bytes;

    /* One side: the sources or the destinations. */
    char *payload;
    char **pointers;
    uint64_t shuffle;        /* a seed, or 0 for the buffers' own order */
    uint64_t *chunk_offsets; /* first each chunk's bytes, and then those before it */
} copy_recipe;

__device__ static inline uint64_t drawn_size(copy_recipe recipe, uint64_t number)
{
    return recipe.least + scrambled(number) % (recipe.most - recipe.least + 1);
}

__device__ static inline uint64_t size_of(copy_recipe recipe, uint64_t number)
{
    uint64_t buffer = number / recipe.spacing;

    if (recipe.spacing > 1 && number % recipe.spacing != scrambled(~buffer) % recipe.spacing)
        return 0;
    if (buffer < recipe.pairs)
        return drawn_size(recipe, buffer);
    if (buffer < 2 * recipe.pairs)
        return recipe.least + recipe.most - drawn_size(recipe, buffer - recipe.pairs);
    return recipe.last_sizes[buffer - 2 * recipe.pairs];
}

/* A Feistel network permutes the numbers of as many bits, and is applied until one is a buffer. */
__device__ static inline uint64_t buffer_at(copy_recipe recipe, uint64_t half_bits, uint64_t place)
{
    uint64_t mask = (1ULL << half_bits) - 1;

    if (!recipe.shuffle)
        return place;
    do {
        for (uint64_t round = 0; round < 4; round++) {
            uint64_t low = place & mask, noise = scrambled(low << 8 | recipe.shuffle << 2 | round);

            place = low << half_bits | ((place >> half_bits ^ noise) & mask);
        }
    } while (place >= recipe.buffers);
    return place;
}

/* Walks the buffers in a chunk of places. Returns their bytes, or places them from `start` on. */
__device__ static inline uint64_t walk_chunk(copy_recipe recipe, uint64_t chunk, char *start)
{
    uint64_t bytes = 0, half_bits = 1;

    while (recipe.buffers >> 2 * half_bits)
        half_bits++;
    for (uint64_t place = chunk * CHUNK_BUFFERS;
         place < (chunk + 1) * CHUNK_BUFFERS && place < recipe.buffers; place++) {
        uint64_t buffer = buffer_at(recipe, half_bits, place);

        if (start)
            recipe.pointers[buffer] = start + bytes;
        bytes += size_of(recipe, buffer);
    }
    return bytes;
}

__device__ static inline void measure_chunk(copy_recipe recipe, uint64_t chunk)
{
    recipe.chunk_offsets[chunk] = walk_chunk(recipe, chunk, 0);
}

__device__ static inline void place_chunk(copy_recipe recipe, uint64_t chunk)
{
    walk_chunk(recipe, chunk, recipe.payload + recipe.chunk_offsets[chunk]);
}

__device__ static inline void put_size(copy_recipe recipe, uint64_t buffer)
{
    put_item(recipe.sizes, recipe.size_bytes, buffer, size_of(recipe, buffer));
}

__device__ static inline void fill_word(copy_recipe recipe, uint64_t word)
{
    put_item(recipe.payload, sizeof word, word, scrambled(word));
}

GENERATOR(measure_chunk, copy_recipe)
GENERATOR(place_chunk, copy_recipe)
GENERATOR(put_size, copy_recipe)
GENERATOR(fill_word, copy_recipe)

#endif
