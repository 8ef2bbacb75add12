/* What goes around a kernel's entry point. */
#ifndef WW_KERNELS_COMMON_ENTRY_CUH
#define WW_KERNELS_COMMON_ENTRY_CUH

#include "kernels/runtime/device/portable.h"

/* The host reads ww_shared_bytes from the module, so that only the kernel knows the layout. */
#define WW_SHARED_TYPE(type)                                                                       \
    typedef type ww_shared_type;                                                                   \
    extern "C" {                                                                                   \
    __device__ ww_u32 ww_shared_bytes = sizeof(ww_shared_type);                                    \
    }

#if __CUDA_ARCH__ == 750
constexpr int WW_THREADS_PER_SM = 1024;
#elif __CUDA_ARCH__ == 700 || __CUDA_ARCH__ == 800 || __CUDA_ARCH__ == 900 || __CUDA_ARCH__ == 1000
constexpr int WW_THREADS_PER_SM = 2048;
#else
constexpr int WW_THREADS_PER_SM = 1536;
#endif

/* Leaves registers for that many blocks. The compiler rejects more threads than an SM holds. */
#define WW_RESIDENT_BOUNDS(threads, blocks)                                                        \
    __launch_bounds__(threads, (threads) * (blocks) <= WW_THREADS_PER_SM                           \
                                   ? (blocks)                                                      \
                                   : WW_THREADS_PER_SM / (threads))

#endif
