/* The parameters of the kernels in utility.cu. */
#ifndef WW_KERNELS_RUNTIME_CUDA_UTILITY_H
#define WW_KERNELS_RUNTIME_CUDA_UTILITY_H

#include "kernels/runtime/device/portable.h"

enum {
    WW_UTILITY_THREADS = 256,
    WW_COPY_THREAD_BYTES = 16,
};

/* In host memory that the GPU can reach. */
typedef struct {
    ww_u32 open;      /* set by the host */
    ww_u32 timed_out; /* set by the gate */
} ww_gate;

typedef struct {
    volatile ww_gate *gate;
    ww_u64 timeout_ns;
} ww_gate_params;

typedef struct {
    void *to;
    const void *from;
    ww_u64 bytes;
} ww_copy_params;

typedef struct {
    const ww_u8 *actual, *expected;
    ww_u64 bytes;
    ww_u64 *first_difference; /* lowered to it */
    ww_u8 value;              /* expected everywhere, if `expected` is null */
} ww_compare_params;

#endif
