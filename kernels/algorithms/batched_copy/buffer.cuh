/* One buffer, and how it is cut into vectors. The host supplies the typedef ww_size. */
#ifndef WW_KERNELS_ALGORITHMS_BATCHED_COPY_BUFFER_CUH
#define WW_KERNELS_ALGORITHMS_BATCHED_COPY_BUFFER_CUH

#include "kernels/algorithms/batched_copy/params.h"
#include "kernels/common/entry.cuh"
#include "kernels/common/vectors.cuh"

struct copy_buffer {
    const ww_u8 *from;
    ww_u8 *to;
    ww_size size;

    static WW_INLINE copy_buffer in(const ww_copy_list &list, ww_u32 index)
    {
        return {(const ww_u8 *)list.sources[index], (ww_u8 *)list.destinations[index],
                ((const ww_size *)list.sizes)[index]};
    }

    /* Past the last buffer there are empty ones. */
    static WW_INLINE copy_buffer describe(const ww_batched_copy_params &params, ww_u32 index,
                                          bool is_sorted = false)
    {
        if (index >= (ww_u32)params.buffers)
            return {};
        return is_sorted ? in(params.sorted, index) : in(params.given, index);
    }
};

/* A body of whole vectors, aligned in the destination, between a head and a tail that go byte by
 * byte. A vector of the body is read from the two aligned ones that it straddles in the source. The
 * body is kept so far from the ends that those lie inside the buffer too. */
template <class Size>
struct copy_cut {
    ww_u32 head;
    Size body;
    ww_u32 tail;

    template <ww_u32 ALIGNMENT>
    static WW_INLINE copy_cut of(const copy_buffer &buffer)
    {
        ww_u32 head = (0 - (ww_u32)(ww_u64)buffer.to) % ALIGNMENT;
        ww_u32 skew = ((ww_u32)(ww_u64)buffer.from + head) % WW_VECTOR_BYTES;
        ww_u32 overshoot = (0 - skew) % WW_VECTOR_BYTES;
        Size size = (Size)buffer.size;

        if (head < skew)
            head += ALIGNMENT;
        if (size < head + ALIGNMENT + overshoot)
            return {(ww_u32)size, 0, 0};
        Size body = (size - head - overshoot) / ALIGNMENT * ALIGNMENT;
        return {head, body, (ww_u32)(size - head - body)};
    }
};

/* The two units of a copy. Loading and storing are separate calls, so that many loads can be in
 * flight. The loads are plain ones: the compiler would move a read-only load down past the stores.
 */
struct copy_byte {
    static constexpr ww_u32 BYTES = 1;
    ww_u8 value;

    WW_INLINE void load(const ww_u8 *from)
    {
        value = *ww_global(from);
    }

    WW_INLINE void store(ww_u8 *to) const
    {
        *ww_global(to) = value;
    }
};

struct copy_vector {
    static constexpr ww_u32 BYTES = WW_VECTOR_BYTES;
    uint4 low, high;
    ww_u32 skew;

    WW_INLINE void load(const ww_u8 *from)
    {
        skew = (ww_u32)(ww_u64)from % BYTES;
        const uint4 *aligned = ww_global((const uint4 *)(from - skew));

        low = aligned[0];
        high = skew ? aligned[1] : uint4{};
    }

    WW_INLINE void store(ww_u8 *to) const
    {
        *ww_global((uint4 *)to) = ww_straddling(low, high, skew);
    }
};

/* THREADS threads copy one range, each with ROUNDS units in flight. */
template <class Unit, ww_u32 THREADS, ww_u32 ROUNDS>
WW_INLINE void copy_range(ww_u8 *to, const ww_u8 *from, ww_u32 bytes, ww_u32 rank)
{
    constexpr ww_u32 STRIDE = THREADS * Unit::BYTES;

    for (ww_u32 at = rank * Unit::BYTES; at < bytes; at += ROUNDS * STRIDE) {
        Unit units[ROUNDS];

#pragma unroll
        for (ww_u32 i = 0; i < ROUNDS; i++)
            if (at + i * STRIDE < bytes)
                units[i].load(from + at + i * STRIDE);
#pragma unroll
        for (ww_u32 i = 0; i < ROUNDS; i++)
            if (at + i * STRIDE < bytes)
                units[i].store(to + at + i * STRIDE);
    }
}

/* The same threads copy the head and the tail. */
template <ww_u32 THREADS, class Size>
WW_INLINE void copy_ends(const copy_buffer &buffer, const copy_cut<Size> &cut, ww_u32 rank)
{
    for (ww_u32 i = rank; i < cut.head + cut.tail; i += THREADS) {
        Size at = i < cut.head ? i : cut.body + i;
        copy_byte byte;

        byte.load(buffer.from + at);
        byte.store(buffer.to + at);
    }
}

#endif
