/* The part of cuda.hpp that the cooperative algorithms need: more built-ins, and the primitives of
 * <warpwatch/cooperative/ptx.cuh>. */
#define WARPWATCH_COOPERATIVE_PTX_CUH

#define memcpy __builtin_memcpy

/* As on a GPU, a float's NaN loses its payload, while a double's depends on the operands' order. */
inline float __fadd_rn(float a, float b)
{
    return a + b == a + b ? a + b : __builtin_nanf("0x3fffff");
}

inline double __dadd_rn(double a, double b)
{
    return a != a ? a : a + b;
}

template <class T>
T fmin(T a, T b)
{
    return a != a || b < a || (b == a && __builtin_signbit(b)) ? b : a;
}

template <class T>
T fmax(T a, T b)
{
    return a != a || b > a || (b == a && __builtin_signbit(a)) ? b : a;
}

inline bool __syncthreads_or(bool vote)
{
    static thread_local bool any; /* a block is one thread */

    any |= vote;
    __syncthreads();
    vote = any;
    __syncthreads();
    any = false;
    __syncthreads();
    return vote;
}

inline bool __isGlobal(const void *pointer)
{
    return shim->is_global(pointer);
}

namespace ww::detail
{

inline void refuse(const char *reason)
{
    shim->refuse(reason);
}

inline unsigned add_if(bool condition, unsigned a, unsigned b)
{
    return condition ? a + b : a;
}

inline unsigned load_acquire(const unsigned *word)
{
    static thread_local unsigned previous;
    unsigned value = __atomic_load_n(word, __ATOMIC_ACQUIRE);

    if (value == previous && !threadIdx.x)
        shim->pause();
    return previous = value;
}

inline void add_release(unsigned *word, unsigned value)
{
    __atomic_fetch_add(word, value, __ATOMIC_RELEASE);
    shim->dawdle();
}

/* clang-format off */
inline unsigned cluster_blocks() { return shim->place()->cluster_blocks; }
inline unsigned cluster_block_rank() { return blockIdx.x % cluster_blocks(); }
inline void cluster_sync() { shim->cluster_sync(); }
inline void *cluster_map(void *shared, unsigned block) { return shim->cluster_map(shared, block); }
inline void cluster_meet() { shim->cluster_sync(); }
/* clang-format on */

/* A mailbox counts its phases in its upper half: what it expects and what it is sent make 2^32. */
inline void mailbox_open(ww_u64 *mailbox)
{
    *mailbox = 0;
}

inline void mailbox_close(ww_u64 *mailbox)
{
    if ((ww_u32)*mailbox)
        refuse("a mailbox is closed before its words have come");
}

inline void mailbox_expect(ww_u64 *mailbox, unsigned words)
{
    __atomic_fetch_add(mailbox, (1ULL << 32) - words, __ATOMIC_RELAXED);
}

inline void mailbox_send(ww_u64 *mailbox, unsigned block, ww_u64 *to, ww_u64 value)
{
    *(ww_u64 *)cluster_map(to, block) = value;
    __atomic_fetch_add((ww_u64 *)cluster_map(mailbox, block), 1, __ATOMIC_RELEASE);
}

inline bool mailbox_is_full(ww_u64 *mailbox, unsigned parity)
{
    return (__atomic_load_n(mailbox, __ATOMIC_ACQUIRE) >> 32) % 2 != parity;
}

} // namespace ww::detail
