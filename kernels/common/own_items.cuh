/* A thread's items of a tile, in registers. */
#ifndef WW_KERNELS_COMMON_OWN_ITEMS_CUH
#define WW_KERNELS_COMMON_OWN_ITEMS_CUH

#include "kernels/common/masks.cuh"

/* clang-format off */
template <int BYTES> struct ww_bits;
template <> struct ww_bits<1> { typedef ww_u8 type; };
template <> struct ww_bits<2> { typedef ww_u16 type; };
template <> struct ww_bits<4> { typedef ww_u32 type; };
template <> struct ww_bits<8> { typedef ww_u64 type; };
template <> struct ww_bits<16> { typedef uint4 type; };
/* clang-format on */

/* The widest access that evenly divides `bytes`. */
WW_INLINE constexpr int ww_access_bytes(int bytes)
{
    return bytes % WW_VECTOR_BYTES ? bytes & -bytes : WW_VECTOR_BYTES;
}

template <class Item>
struct ww_own_items {
    static constexpr int BYTES = WW_PER_THREAD * sizeof(Item);

    /* Narrow items stay packed, or they would take a register each. */
    static constexpr int WORD_BYTES = sizeof(Item) < 4 && BYTES % 4 == 0 ? 4 : sizeof(Item);
    static constexpr int PER_WORD = WORD_BYTES / sizeof(Item), WORDS = BYTES / WORD_BYTES;
    static constexpr int PER_PIECE = ww_access_bytes(BYTES) / WORD_BYTES;
    typedef typename ww_bits<WORD_BYTES>::type word_type;

    struct alignas(PER_PIECE *WORD_BYTES) piece_type {
        word_type words[PER_PIECE];
    };

    word_type words[WORDS];

    template <class Array>
    WW_INLINE explicit ww_own_items(const Array &array)
    {
#pragma unroll
        for (int i = 0; i < WORDS / PER_PIECE; i++) {
            piece_type piece = ((const piece_type *)(array.items() + ww_first_own()))[i];
#pragma unroll
            for (int j = 0; j < PER_PIECE; j++)
                words[i * PER_PIECE + j] = piece.words[j];
        }
    }

    template <class Array>
    WW_INLINE void write_back(Array &array) const
    {
#pragma unroll
        for (int i = 0; i < WORDS / PER_PIECE; i++) {
            piece_type piece;
#pragma unroll
            for (int j = 0; j < PER_PIECE; j++)
                piece.words[j] = words[i * PER_PIECE + j];
            ((piece_type *)(array.items() + ww_first_own()))[i] = piece;
        }
    }

    WW_INLINE Item operator[](int i) const
    {
        return from_word<Item>(words[i / PER_WORD] >> i % PER_WORD * 8 * sizeof(Item));
    }

    WW_INLINE void set(int i, Item item)
    {
        if constexpr (PER_WORD == 1) {
            words[i] = (word_type)to_word(item);
        } else {
            constexpr ww_u32 FIELD = PER_WORD == 4 ? 0xf : 0xff, OF_ITEM = 0x54 & FIELD;
            int shift = i % PER_WORD * 4 * sizeof(Item);

            words[i / PER_WORD] = __byte_perm(words[i / PER_WORD], item,
                                              (0x3210 & ~(FIELD << shift)) | OF_ITEM << shift);
        }
    }

    WW_INLINE void store(int i, ww_u32 address) const
    {
        *(Item *)ww_shared_pointer(address) = (*this)[i];
    }

    /* Writes the items that the mask has to shared memory, in order from `first` on. */
    WW_INLINE void compact(const ww_mask &mask, Item *first) const
    {
        ww_u32 next = shared_address(first);

#pragma unroll
        for (int i = 0; i < WW_PER_THREAD; i++) {
            if (mask[i]) {
                store(i, next);
                next += sizeof(Item);
            }
        }
    }
};

#endif
