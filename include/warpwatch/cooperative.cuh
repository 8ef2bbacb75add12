/* Cooperative algorithms as device functions (docs/reference/cooperative.md). They need C++17,
 * under nvcc or NVRTC, and no other header or library.
 *
 *     __shared__ ww::block_group<256>::scratch scratch;
 *     ww::block_group<256> block(scratch);
 *     float items[4] = {...}, total;
 *     ww::reduce(block, ww::broadcasted(), items, total);
 *
 * Every rank of a group makes the same calls with the same policy. One call may follow another at
 * once, with no barrier between them. Items are integers of 8 to 64 bits, floats or doubles, and
 * rank r holds the items r * N to r * N + N - 1 of the group's array. */
#ifndef WARPWATCH_COOPERATIVE_CUH
#define WARPWATCH_COOPERATIVE_CUH

#include <warpwatch/cooperative/block_group.cuh>
#include <warpwatch/cooperative/cluster_group.cuh>
#include <warpwatch/cooperative/grid_group.cuh>
#include <warpwatch/cooperative/warp_group.cuh>

#include <warpwatch/cooperative/reduce.cuh>
#include <warpwatch/cooperative/scan.cuh>
#include <warpwatch/cooperative/sort.cuh>

#endif
