/* A barrier for the blocks of a grid, in one word of global memory.
 *
 * Protocol: each block's first thread adds its share of 2^31 to the word. So the top bit flips with
 *   the last arrival, and the other bits are back at zero for the next barrier or the next launch.
 *   A block that needs nothing from the others goes on at once, and waits before it next arrives.
 * Ordering: the addition releases and the poll acquires, at device scope. The block's own barriers
 *   before the one and after the other extend that to its other threads.
 * Progress: all blocks must be resident, which a cooperative launch ensures. */
#ifndef WARPWATCH_COOPERATIVE_GRID_BARRIER_CUH
#define WARPWATCH_COOPERATIVE_GRID_BARRIER_CUH

#include <warpwatch/cooperative/basics.cuh>

/* The polls after which a block gives up, in place of hanging. They take a minute or more. */
#ifndef WW_GRID_MAX_POLLS
#define WW_GRID_MAX_POLLS (1ULL << 28)
#endif

namespace ww::detail
{

/* Every thread of a block makes every call. */
class grid_barrier
{
  public:
    /* The bit cannot flip before this block arrives, which it does after a block barrier. */
    WW_DEVICE explicit grid_barrier(unsigned *memory)
        : arrivals(memory), flipped(load_acquire(memory) / TOP_BIT)
    {
    }

    /* The parity of the phase that the next arrival ends; all blocks agree on it. */
    WW_DEVICE int phase() const
    {
        return flipped;
    }

    /* Follows a wait(), if there was an arrival before. */
    WW_DEVICE void arrive()
    {
        if (threadIdx.x == 0)
            add_release(arrivals, blockIdx.x ? 1 : TOP_BIT - (gridDim.x - 1));
        flipped ^= 1;
        is_pending = true;
    }

    /* Holds the first thread until all blocks have caught up with this one. */
    WW_DEVICE void wait()
    {
        if (is_pending && threadIdx.x == 0)
            for (word polls = 0; load_acquire(arrivals) / TOP_BIT != flipped; polls++)
                require(polls < WW_GRID_MAX_POLLS,
                        "a block did not arrive: a grid_group needs a cooperative launch, zeroed "
                        "global scratch memory, and the same calls from every block");
        is_pending = false;
    }

  private:
    static constexpr unsigned TOP_BIT = 1U << 31;

    unsigned *arrivals;
    unsigned flipped;
    bool is_pending = false;
};

} // namespace ww::detail

#endif
