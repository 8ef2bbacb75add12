/* CUDA's built-ins, and the primitives of kernels/runtime/device/ptx.cuh, for a C++ compiler. It
 * goes before the unchanged source of a kernel. */
#include <string.h>

#include "kernels/runtime/device/portable.h"
#include "tests/shim/machine.h"

#define WW_KERNELS_RUNTIME_DEVICE_PTX_CUH
#define __global__
#define __device__
#define __forceinline__ inline
#define __launch_bounds__(...)

static const shim_machine *shim; /* every thread stores the same one */

#define threadIdx (shim->place()->thread)
#define blockIdx (shim->place()->block)
#define blockDim (shim->place()->block_size)
#define gridDim (shim->place()->grid_size)

struct alignas(16) uint4 {
    unsigned x, y, z, w;
};

/* clang-format off */
template <class T> T min(T a, T b) { return a < b ? a : b; }
template <class T> T max(T a, T b) { return a > b ? a : b; }
template <class T> T __ldca(const T *from) { return *from; }
template <class T> T __ldcg(const T *from) { return *from; }
template <class T> T __ldcs(const T *from) { return *from; }
template <class T> T __ldg(const T *from) { return *from; }
inline int __popc(ww_u32 x) { return __builtin_popcount(x); }
inline int __clz(ww_u32 x) { return x ? __builtin_clz(x) : 32; }
inline ww_u32 __funnelshift_r(ww_u32 low, ww_u32 high, int by) { return ((ww_u64)high << 32 | low) >> by; }
inline ww_u32 __funnelshift_l(ww_u32 low, ww_u32 high, int by) { return ((ww_u64)high << 32 | low) << by >> 32; }
inline ww_u32 __funnelshift_lc(ww_u32 low, ww_u32 high, ww_u32 by) { return __funnelshift_l(low, high, min(by, 32U)); }
template <class T> T atomicAdd(T *to, decltype(+*to) x) { return __atomic_fetch_add(to, x, __ATOMIC_RELAXED); }
template <class T> T *ww_global(T *pointer) { return pointer; }
inline void ww_prefetch(const void *) {}
inline void __nanosleep(ww_u32) {}
inline void __syncthreads() { shim->barrier(0, blockDim.x); }
/* clang-format on */

#include "tests/shim/cooperative.hpp"
#include "tests/shim/warp.hpp"

inline void *ww_shared_memory()
{
    return shim->place()->shared;
}

inline ww_u32 ww_shared_address(const void *pointer)
{
    return (ww_u32)((const char *)pointer - (const char *)ww_shared_memory());
}

inline void *ww_shared_pointer(ww_u32 address)
{
    return (char *)ww_shared_memory() + address;
}

inline void ww_take_if(ww_u32 mask, ww_u32 bit, ww_u32 &next, ww_u32 step, ww_u32 &taken)
{
    if (mask & bit) {
        taken = next;
        next += step;
    }
}

template <int ID, int THREADS>
void ww_barrier()
{
    shim->barrier(ID, THREADS);
}

inline ww_u64 ww_load_relaxed(const ww_u64 *word)
{
    return __atomic_load_n(word, __ATOMIC_RELAXED);
}

inline void ww_store_relaxed(ww_u64 *word, ww_u64 value)
{
    shim->dawdle();
    __atomic_store_n(word, value, __ATOMIC_RELAXED);
}

inline void ww_load_relaxed_pair(const ww_u64 *words, ww_u64 &a, ww_u64 &b)
{
    a = ww_load_relaxed(words);
    b = ww_load_relaxed(words + 1);
}

/* Torn on purpose, as the memory model allows. */
inline void ww_store_relaxed_pair(ww_u64 *words, ww_u64 a, ww_u64 b)
{
    ww_store_relaxed(words, a);
    ww_store_relaxed(words + 1, b);
}

#if __CUDA_ARCH__ >= 900
#define ww_arrival_init shim->arrival_init
#define ww_bulk_load shim->bulk_load
#define ww_arrival_wait shim->arrival_wait
#endif

template <class Params>
void shim_call(void (*kernel)(Params), void **args)
{
    kernel(*(const Params *)args[0]);
}

/* Goes after the source. */
#define SHIM_EXPORT(kernel)                                                                        \
    extern "C" void shim_entry(const shim_machine *machine, void **args)                           \
    {                                                                                              \
        shim = machine;                                                                            \
        shim_call(kernel, args);                                                                   \
    }
