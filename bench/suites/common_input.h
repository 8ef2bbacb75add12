/* What the suites' inputs are made with. Every round makes its input anew, so that must be quick.
 * This file is C for the host and, embedded as text before each NAME_input.h, CUDA for a GPU. */
#ifndef WW_BENCH_SUITES_COMMON_INPUT_H
#define WW_BENCH_SUITES_COMMON_INPUT_H

#ifndef __CUDACC__
#include <stdint.h>
#define __device__ /* NOLINT(bugprone-reserved-identifier): CUDA's own word */
#endif

/* Random bits that depend on the number alone (SplitMix64). */
__device__ static inline uint64_t scrambled(uint64_t number)
{
    uint64_t z = (number + 1) * 0x9e3779b97f4a7c15;

    z = (z ^ z >> 30) * 0xbf58476d1ce4e5b9;
    z = (z ^ z >> 27) * 0x94d049bb133111eb;
    return z ^ z >> 31;
}

__device__ static inline void put_item(void *items, uint64_t item_size, uint64_t at, uint64_t bits)
{
    if (item_size == 1)
        ((uint8_t *)items)[at] = (uint8_t)bits;
    else if (item_size == 2)
        ((uint16_t *)items)[at] = (uint16_t)bits;
    else if (item_size == 4)
        ((uint32_t *)items)[at] = (uint32_t)bits;
    else
        ((uint64_t *)items)[at] = bits;
}

/* Makes `void step(Recipe, uint64_t index)` callable by `generate` (helpers.h) for many indexes. */
#ifdef __CUDACC__
#define GENERATOR(step, Recipe)                                                                    \
    extern "C" __global__ void step##_all(Recipe recipe, uint64_t count)                           \
    {                                                                                              \
        for (uint64_t i = blockIdx.x * blockDim.x + threadIdx.x; i < count;                        \
             i += gridDim.x * blockDim.x)                                                          \
            step(recipe, i);                                                                       \
    }
#else
#define GENERATOR(step, Recipe)                                                                    \
    __attribute__((unused)) static void step##_all(const void *recipe, uint64_t count)             \
    {                                                                                              \
        for (uint64_t i = 0; i < count; i++)                                                       \
            step(*(const Recipe *)recipe, i);                                                      \
    }
#endif

#endif
