// One kernel that uses all three result policies. Each block takes a row of times, and writes them
// sorted, as shares of the row's total, with a flag for a row that has an outlier.
#include <cstdio>

#include <warpwatch/cooperative.cuh>

constexpr int ROWS = 4, THREADS = 128, ITEMS = 4, ROW = THREADS * ITEMS;

__global__ void summarise(const float *times, float *shares, bool *has_outlier)
{
    using group = ww::block_group<THREADS, ww::room_for<float, ITEMS>>;
    __shared__ group::scratch scratch;
    group block(scratch);
    int first = blockIdx.x * ROW + block.rank() * ITEMS;
    float items[ITEMS], total;

    for (int i = 0; i < ITEMS; i++)
        items[i] = times[first + i];

    // Every thread needs the total, and gets the same bits.
    ww::reduce(block, ww::broadcasted(), items, total);

    // Only one thread writes the flag. The others pass it too, and leave it alone.
    ww::any_of(block, ww::returned_to(0), items, has_outlier[blockIdx.x],
               [=](float time) { return time > 10 * total / ROW; });

    // Each thread gets its slice of the sorted row, here in place.
    ww::sort(block, ww::distributed(), items, items);
    for (int i = 0; i < ITEMS; i++)
        shares[first + i] = items[i] / total;
}

int main()
{
    static struct {
        float times[ROWS * ROW], shares[ROWS * ROW];
        bool has_outlier[ROWS];
    } host, *gpu;

    for (int i = 0; i < ROWS * ROW; i++)
        host.times[i] = i == 2 * ROW + 7 ? 5000 : 100 + i * 37 % 50;
    if (!cudaMalloc(&gpu, sizeof host) && !cudaMemcpy(gpu, &host, sizeof host, cudaMemcpyDefault)) {
        summarise<<<ROWS, THREADS>>>(gpu->times, gpu->shares, gpu->has_outlier);
        cudaMemcpy(&host, gpu, sizeof host, cudaMemcpyDefault);
    }
    if (cudaError_t error = cudaGetLastError()) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        return 1;
    }
    for (int row = 0; row < ROWS; row++)
        printf("row %d: shares from %.3f%% to %.3f%%%s\n", row, 100 * host.shares[row * ROW],
               100 * host.shares[row * ROW + ROW - 1], host.has_outlier[row] ? ", an outlier" : "");
}
