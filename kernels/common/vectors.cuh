/* Moving 16 bytes at a time between addresses that are not aligned alike. */
#ifndef WW_KERNELS_COMMON_VECTORS_CUH
#define WW_KERNELS_COMMON_VECTORS_CUH

#include "kernels/common/warp.cuh"

/* The vector that starts `skew` bytes into `low`, from 0 to 15, and goes on in `high`. */
WW_INLINE uint4 ww_straddling(uint4 low, uint4 high, ww_u32 skew)
{
    ww_u32 words[] = {low.x, low.y, low.z, low.w, high.x, high.y, high.z, high.w};
    ww_u32 bits = skew % 4 * 8;

    /* Registers cannot be indexed, so the words move down by two and then by one. */
#pragma unroll
    for (int i = 0; i < 6; i++)
        words[i] = skew & 8 ? words[i + 2] : words[i];
#pragma unroll
    for (int i = 0; i < 5; i++)
        words[i] = skew & 4 ? words[i + 1] : words[i];
    return {__funnelshift_r(words[0], words[1], bits), __funnelshift_r(words[1], words[2], bits),
            __funnelshift_r(words[2], words[3], bits), __funnelshift_r(words[3], words[4], bits)};
}

/* Copies from shared to global memory in whole vectors, but for the ends. `from` is an offset in
 * `tile`, which is aligned. Each of THREADS threads calls it
 * with its own `rank`; warps keep their lanes in order. */
template <int THREADS>
WW_INLINE void ww_store_range(char *to, const char *tile, ww_u32 from, ww_u32 bytes, ww_u32 rank)
{
    constexpr ww_u32 VECTOR = WW_VECTOR_BYTES, LINE = 128;
    ww_u32 head = min(bytes, (ww_u32)(0 - (ww_u64)to) % VECTOR);
    ww_u32 vectors = (bytes - head) / VECTOR, skew = (from + head) % VECTOR;
    const uint4 *source = (const uint4 *)(tile + from + head - skew);
    uint4 *target = (uint4 *)(to + head);

    /* Shifted so that each warp's store starts on a cache line. */
    int first = (int)rank - (int)((ww_u64)target % LINE / VECTOR);
    ww_u32 i = first < 0 ? first + THREADS : first;
    if (skew) {
#pragma unroll 2
        for (; i < vectors; i += THREADS)
            target[i] = ww_straddling(source[i], source[i + 1], skew);
    } else {
#pragma unroll 2
        for (; i < vectors; i += THREADS)
            target[i] = source[i];
    }

    /* The last warp has the fewest vectors. Half of it takes the head, and half the tail. */
    if (rank >= THREADS - WW_WARP) {
        bool is_head = lane() < VECTOR;
        ww_u32 at = lane() % VECTOR + (is_head ? 0 : head + vectors * VECTOR);

        if (at < (is_head ? head : bytes))
            to[at] = tile[from + at];
    }
}

#endif
