/* Seeded pseudo-random numbers (SplitMix64): the same sequence on every machine. */
#ifndef WW_CORE_BASE_RANDOM_H
#define WW_CORE_BASE_RANDOM_H

#include <stdint.h>

/* Seed it by setting the state. */
typedef struct {
    uint64_t state;
} ww_random;

static inline uint64_t ww_random_bits(ww_random *random)
{
    uint64_t z = random->state += 0x9e3779b97f4a7c15;

    z = (z ^ (z >> 30)) * 0xbf58476d1ce4e5b9;
    z = (z ^ (z >> 27)) * 0x94d049bb133111eb;
    return z ^ (z >> 31);
}

/* In [0, bound). */
static inline uint64_t ww_random_below(ww_random *random, uint64_t bound)
{
    return (uint64_t)(((unsigned __int128)ww_random_bits(random) * bound) >> 64);
}

/* In [0, 1). */
static inline double ww_random_fraction(ww_random *random)
{
    return (double)(ww_random_bits(random) >> 11) * 0x1p-53;
}

#endif
