/* The kernels that measuring and checking need. */
#include "kernels/runtime/cuda/utility.h"
#include "kernels/runtime/device/ptx.cuh"

/* Holds the stream until the host has queued what is to be timed, which keeps the cost of queueing
 * out of the sample. It gives up in time, since work that synchronises would wait for it forever.
 */
extern "C" __global__ void gate(const ww_gate_params params)
{
    ww_u64 deadline = ww_clock_ns() + params.timeout_ns;

    while (!params.gate->open) {
        if (ww_clock_ns() > deadline) {
            params.gate->timed_out = 1;
            return;
        }
    }
}

/* Both pointers are aligned to a vector. */
extern "C" __global__ void copy(const ww_copy_params params)
{
    ww_u64 at = ((ww_u64)blockIdx.x * WW_UTILITY_THREADS + threadIdx.x) * WW_COPY_THREAD_BYTES;
    const char *from = (const char *)params.from;
    char *to = (char *)params.to;

    if (at + WW_COPY_THREAD_BYTES <= params.bytes) {
        *(uint4 *)(to + at) = *(const uint4 *)(from + at);
        return;
    }
    for (; at < params.bytes; at++)
        to[at] = from[at];
}

extern "C" __global__ void compare(const ww_compare_params params)
{
    ww_u64 stride = (ww_u64)gridDim.x * WW_UTILITY_THREADS;

    for (ww_u64 at = blockIdx.x * WW_UTILITY_THREADS + threadIdx.x; at < params.bytes;
         at += stride) {
        if (params.actual[at] != (params.expected ? params.expected[at] : params.value)) {
            atomicMin(params.first_difference, at);
            return;
        }
    }
}
