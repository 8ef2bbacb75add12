/* The 32 lanes of a warp as a group.
 *
 * Every group has rank(), size() and sync(). The members after those serve the algorithms:
 * - from_rank gives all ranks one rank's value. It also orders their accesses to memory, and a
 *   sync() must follow it.
 * - exchange_slot is the place of an item of the group's array in its exchange buffer. That is free
 * between calls, since whoever uses it ends with a sync(). */
#ifndef WARPWATCH_COOPERATIVE_WARP_GROUP_CUH
#define WARPWATCH_COOPERATIVE_WARP_GROUP_CUH

#include <warpwatch/cooperative/fold.cuh>

namespace ww
{

/* It needs EXCHANGE_BYTES, and so scratch memory, only to give a whole array to a rank. */
template <int EXCHANGE_BYTES = 0>
class warp_group
{
  public:
    static constexpr ww_group_kind kind = WW_GROUP_WARP;
    static constexpr int exchange_bytes = EXCHANGE_BYTES, least_size = detail::LANES;

    /* In shared memory, one for each warp. */
    typedef detail::exchange_buffer<detail::LANES, EXCHANGE_BYTES> scratch;

    WW_DEVICE warp_group() : shared(nullptr)
    {
        static_assert(EXCHANGE_BYTES == 0,
                      "a warp_group with EXCHANGE_BYTES needs its scratch memory");
        check_launch();
    }

    WW_DEVICE explicit warp_group(scratch &memory) : shared(&memory)
    {
        check_launch();
        sync();
    }

    WW_DEVICE int rank() const
    {
        return detail::lane();
    }

    WW_DEVICE int size() const
    {
        return detail::LANES;
    }

    WW_DEVICE void sync()
    {
        __syncwarp();
    }

    /* The part of the group that is in this block. */
    WW_DEVICE warp_group &block()
    {
        return *this;
    }

    WW_DEVICE detail::word from_rank(detail::word value, int source)
    {
        sync();
        return detail::from_lane(value, source);
    }

    template <class T, int ITEMS>
    WW_DEVICE T *exchange_slot(unsigned index)
    {
        return shared->template at<T>(index);
    }

  private:
    scratch *shared;

    static WW_DEVICE void check_launch()
    {
        detail::require(blockDim.x % detail::LANES == 0,
                        "a warp_group needs a blockDim.x that is a multiple of 32");
    }
};

} // namespace ww

#endif
