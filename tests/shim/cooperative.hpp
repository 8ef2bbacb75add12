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

#if __CUDA_ARCH__ >= 900
/* clang-format off */
inline unsigned cluster_blocks() { return shim->place()->cluster_blocks; }
inline unsigned cluster_block_rank() { return blockIdx.x % cluster_blocks(); }
inline void cluster_sync() { shim->cluster_sync(); }
inline void *cluster_map(void *shared, unsigned block) { return shim->cluster_map(shared, block); }
/* clang-format on */
#endif

} // namespace ww::detail
