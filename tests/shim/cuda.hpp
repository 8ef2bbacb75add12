/* CUDA's built-ins for a C++ compiler. It
 * goes before the unchanged source of a kernel. */
#include <string.h>

#include "kernels/runtime/device/portable.h"
#include "tests/shim/machine.h"

#define __CUDACC_VER_MAJOR__ 13
#define __CUDACC_VER_MINOR__ 0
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
inline ww_u32 atomicInc(ww_u32 *to, ww_u32) { return atomicAdd(to, 1); } /* no kernel reaches its limit */
inline void __trap() { shim->refuse("it trapped"); }
inline void __nanosleep(ww_u32) {}
inline void __syncthreads() { shim->barrier(0, blockDim.x); }
/* clang-format on */

#define memcpy __builtin_memcpy

inline ww_u32 __byte_perm(ww_u32 low, ww_u32 high, ww_u32 selectors)
{
    ww_u32 bytes = 0;

    for (int i = 0; i < 4; i++)
        bytes |= (ww_u32)(ww_u8)(((ww_u64)high << 32 | low) >> (selectors >> 4 * i & 7) * 8)
                 << 8 * i;
    return bytes;
}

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

#include "tests/shim/ptx.hpp"
#include "tests/shim/warp.hpp"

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
