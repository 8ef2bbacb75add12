/* What the other headers build on. NVRTC has no standard library to take it from. */
#ifndef WARPWATCH_COOPERATIVE_BASICS_CUH
#define WARPWATCH_COOPERATIVE_BASICS_CUH

#include <warpwatch/cooperative/constants.h>
#include <warpwatch/cooperative/ptx.cuh>

#define WW_DEVICE __device__ __forceinline__

namespace ww
{

/* The EXCHANGE_BYTES that a group needs for arrays of T[ITEMS]. That is the size, for each rank, of
 * the buffer through which the ranks exchange items. */
template <class T, int ITEMS>
constexpr int room_for = WW_COOP_EXCHANGE_BYTES(sizeof(T), ITEMS);

namespace detail
{

constexpr int LANES = 32;
constexpr unsigned ALL_LANES = 0xffffffffU;

/* Holds any item. */
typedef unsigned long long word;

template <class A, class B>
constexpr bool is_same = false;
template <class A>
constexpr bool is_same<A, A> = true;

template <class T, class... Types>
constexpr bool is_one_of = (is_same<T, Types> || ...);

template <class T>
constexpr bool is_floating = is_same<T, float> || is_same<T, double>;

template <class T>
constexpr bool is_item =
    is_floating<T> || is_one_of<T, char, signed char, short, int, long, long long> ||
    is_one_of<T, unsigned char, unsigned short, unsigned, unsigned long, word>;

/* Others, such as __half, convert to integers silently, and would be added as those. */
template <class T>
WW_DEVICE void check_item_type()
{
    static_assert(is_item<T>, "an item must be an integer of 8 to 64 bits, a float or a double");
}

/* Keeps an argument from taking part in deduction, so that a 0 will do for any T. */
template <class T>
struct exactly {
    typedef T type;
};

/* An item's bits at the start of a word, and back. */
template <class T>
WW_DEVICE word to_word(T item)
{
    word bits = 0;

    memcpy(&bits, &item, sizeof item);
    return bits;
}

template <class T>
WW_DEVICE T from_word(word bits)
{
    T item;

    memcpy(&item, &bits, sizeof item);
    return item;
}

WW_DEVICE int lane()
{
    return threadIdx.x % LANES;
}

WW_DEVICE int warp()
{
    return threadIdx.x / LANES;
}

WW_DEVICE void require(bool holds, const char *reason)
{
    if (!holds)
        refuse(reason);
}

/* Shared memory for the items of RANKS ranks. A gap after every 32 items keeps the ranks, which
 * start ITEMS apart, in different banks. */
template <int RANKS, int EXCHANGE_BYTES>
struct exchange_buffer {
    word words[RANKS * EXCHANGE_BYTES / LANES * (LANES + 1) / sizeof(word) + 1];

    template <class T>
    WW_DEVICE T *at(unsigned index)
    {
        return (T *)words + index + index / LANES;
    }
};

} // namespace detail
} // namespace ww

#endif
