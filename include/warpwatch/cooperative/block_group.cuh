/* The threads of a block as a group.
 *
 * Protocol: warps post their totals in a row of shared memory, pass one barrier, and read the row.
 * Reuse: two rows alternate. A row is written again only after the barrier of the other, which
 *   nobody reaches before it has finished reading. So no call needs a second barrier. */
#ifndef WARPWATCH_COOPERATIVE_BLOCK_GROUP_CUH
#define WARPWATCH_COOPERATIVE_BLOCK_GROUP_CUH

#include <warpwatch/cooperative/basics.cuh>

namespace ww
{

/* It needs EXCHANGE_BYTES to sort, and to give a whole array to a rank. */
template <int THREADS, int EXCHANGE_BYTES = 0>
class block_group
{
    static_assert(THREADS > 0 && THREADS <= 1024 && THREADS % detail::LANES == 0,
                  "a block must have a multiple of 32 threads, up to 1024");

  public:
    static constexpr ww_group_kind kind = WW_GROUP_BLOCK;
    static constexpr int exchange_bytes = EXCHANGE_BYTES, least_size = THREADS;
    static constexpr int threads = THREADS, warps = THREADS / detail::LANES;

    /* In shared memory, with any contents. It serves one group object at a time. */
    struct scratch {
        struct alignas(16) {
            detail::word totals[warps];
        } rows[2];
        detail::exchange_buffer<THREADS, EXCHANGE_BYTES> items;
    };

    /* Its barrier ends any earlier use of the memory. */
    WW_DEVICE explicit block_group(scratch &memory) : shared(memory)
    {
        detail::require(blockDim.x == THREADS && blockDim.y * blockDim.z == 1,
                        "the launch must have one-dimensional blocks of the group's THREADS");
        sync();
    }

    /* A copy would lose track of which row is next. */
    block_group(const block_group &) = delete;

    WW_DEVICE int rank() const
    {
        return threadIdx.x;
    }

    WW_DEVICE int size() const
    {
        return THREADS;
    }

    WW_DEVICE void sync()
    {
        __syncthreads();
    }

    WW_DEVICE block_group &block()
    {
        return *this;
    }

    /* Takes the value of one lane of each warp, and returns those of all warps. */
    template <class T>
    WW_DEVICE const T *post(T value, int lane)
    {
        T *row = (T *)shared.rows[current_row].totals;

        current_row ^= 1;
        if (detail::lane() == lane)
            row[detail::warp()] = value;
        sync();
        return row;
    }

    WW_DEVICE detail::word from_rank(detail::word value, int source)
    {
        return post(value, source % detail::LANES)[source / detail::LANES];
    }

    template <class T, int ITEMS>
    WW_DEVICE T *exchange_slot(unsigned index)
    {
        return shared.items.template at<T>(index);
    }

  private:
    scratch &shared;
    int current_row = 0;
};

} // namespace ww

#endif
