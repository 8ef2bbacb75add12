/* All threads of a cooperative launch as a group.
 *
 * Protocol: a block stores its total in a row of global memory and arrives at the grid's barrier.
 *   Only the blocks that need the totals wait there, and read them.
 * Reuse: two rows alternate with the barrier's phase. A block writes a row again only after the
 * barrier of the other, at which no block arrives before it has finished reading. */
#ifndef WARPWATCH_COOPERATIVE_GRID_GROUP_CUH
#define WARPWATCH_COOPERATIVE_GRID_GROUP_CUH

#include <warpwatch/cooperative/block_group.cuh>
#include <warpwatch/cooperative/fold.cuh>
#include <warpwatch/cooperative/grid_barrier.cuh>

namespace ww
{

/* Its members are those of a cluster_group. */
template <int THREADS, int EXCHANGE_BYTES = 0>
class grid_group
{
  public:
    typedef block_group<THREADS, EXCHANGE_BYTES> block_type;
    typedef typename block_type::scratch scratch;
    static constexpr ww_group_kind kind = WW_GROUP_GRID;
    static constexpr int exchange_bytes = EXCHANGE_BYTES, least_size = THREADS;
    static constexpr int threads = THREADS, warps = block_type::warps;

    /* `global` has WW_GRID_SCRATCH_BYTES(gridDim.x, THREADS, EXCHANGE_BYTES) bytes, aligned to 8.
     * Zero it once: a launch that ends normally leaves it ready for the next. */
    WW_DEVICE grid_group(scratch &memory, void *global)
        : own(memory), barrier((unsigned *)global),
          rows((detail::word *)((char *)global + WW_GRID_BARRIER_BYTES))
    {
        detail::require(gridDim.y * gridDim.z == 1, "a grid_group needs a one-dimensional grid");
    }

    /* Leaves no arrival pending for the next group on this memory. */
    WW_DEVICE ~grid_group()
    {
        barrier.wait();
    }

    WW_DEVICE int rank() const
    {
        return block_rank() * THREADS + own.rank();
    }

    WW_DEVICE int size() const
    {
        return blocks() * THREADS;
    }

    WW_DEVICE void sync()
    {
        own.sync();
        barrier.wait();
        barrier.arrive();
        barrier.wait();
        own.sync();
    }

    WW_DEVICE block_type &block()
    {
        return own;
    }

    WW_DEVICE int block_rank() const
    {
        return blockIdx.x;
    }

    WW_DEVICE int blocks() const
    {
        return gridDim.x;
    }

    template <class T>
    WW_DEVICE const T *post(T value, int first, int last)
    {
        T *row = (T *)(rows + barrier.phase() * blocks());

        barrier.wait();
        if (own.rank() == 0)
            row[block_rank()] = value;
        barrier.arrive();
        if (block_rank() >= first && block_rank() <= last) {
            barrier.wait();
            own.sync();
        }
        return row;
    }

    template <class T, class Op>
    WW_DEVICE T fold(const T *posted, Op op, int count) const
    {
        return detail::warp_fold(posted, op, count);
    }

    WW_DEVICE detail::word from_rank(detail::word value, int source)
    {
        return post(own.from_rank(value, source % THREADS), 0, blocks() - 1)[source / THREADS];
    }

    template <class T, int ITEMS>
    WW_DEVICE T *exchange_slot(unsigned index)
    {
        return (T *)(rows + 2 * blocks()) + index;
    }

  private:
    block_type own; /* first: its constructor's barrier follows an earlier group's last wait */
    detail::grid_barrier barrier;
    detail::word *rows;
};

} // namespace ww

#endif
