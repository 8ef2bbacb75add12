// A plain CUDA program for `warpwatch tune` (docs/tuning.md). It uses nothing of warpwatch.
//
//   warpwatch tune --ranges tunable_kernel.cu --overlap --budget 120 --check '{program} --verify'
//       --build 'nvcc -arch=native -include {header} tunable_kernel.cu -o {program}'
#include <algorithm>
#include <cstdio>
#include <cstdlib>
#include <cstring>
#include <vector>

// %RANGE% ITEMS ipt 1:32:1
// %RANGE% THREADS tpb 64:1024:32

// The baseline: the header has not defined the parameters.
#ifndef ITEMS
#define ITEMS 2
#define THREADS 128
#endif

__global__ void __launch_bounds__(THREADS) sum(const unsigned *in, int count, unsigned *total)
{
    int first = blockIdx.x * THREADS * ITEMS + threadIdx.x;
    unsigned own = 0;

#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        if (first + i * THREADS < count)
            own += in[first + i * THREADS];
    for (int distance = 16; distance; distance /= 2)
        own += __shfl_down_sync(~0u, own, distance);
    if (threadIdx.x % 32 == 0)
        atomicAdd(total, own);
}

static void must(cudaError_t error)
{
    if (error) {
        std::fprintf(stderr, "error: %s\n", cudaGetErrorString(error));
        std::exit(1);
    }
}

// Returns the time in milliseconds.
static float launch(const unsigned *in, int count, unsigned *total)
{
    cudaEvent_t start, stop;
    float ms;

    must(cudaEventCreate(&start));
    must(cudaEventCreate(&stop));
    must(cudaMemsetAsync(total, 0, sizeof *total));
    must(cudaEventRecord(start));
    sum<<<(count - 1) / (THREADS * ITEMS) + 1, THREADS>>>(in, count, total);
    must(cudaGetLastError());
    must(cudaEventRecord(stop));
    must(cudaEventSynchronize(stop));
    must(cudaEventElapsedTime(&ms, start, stop));
    must(cudaEventDestroy(start));
    must(cudaEventDestroy(stop));
    return ms;
}

static bool is_right(unsigned *in, unsigned *total)
{
    std::vector<unsigned> values(1000003);
    unsigned expected = 0, found;

    for (size_t i = 0; i < values.size(); i++)
        expected += values[i] = i * 2654435761u;
    must(cudaMemcpy(in, values.data(), values.size() * sizeof *in, cudaMemcpyHostToDevice));
    launch(in, values.size(), total);
    must(cudaMemcpy(&found, total, sizeof found, cudaMemcpyDeviceToHost));
    return found == expected;
}

int main(int argc, char **argv)
{
    const int most = 1 << 27;
    unsigned *in, *total;

    must(cudaMalloc(&in, most * sizeof *in));
    must(cudaMalloc(&total, sizeof *total));
    must(cudaMemset(in, 1, most * sizeof *in));
    if (argc > 1)
        return !std::strcmp(argv[1], "--verify") && is_right(in, total) ? 0 : 1;
    for (int count : {most / 4, most}) {
        std::vector<float> times(21);

        for (float &ms : times)
            ms = launch(in, count, total);
        std::sort(times.begin(), times.end());
        std::printf("sum items=%d %f ms\n", count, times[times.size() / 2]);
    }
}
