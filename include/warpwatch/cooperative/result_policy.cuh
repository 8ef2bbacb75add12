/* The result policy in a kernel: ww_result_policy, with its kind known to the compiler. */
#ifndef WARPWATCH_COOPERATIVE_RESULT_POLICY_CUH
#define WARPWATCH_COOPERATIVE_RESULT_POLICY_CUH

#include <warpwatch/cooperative/basics.cuh>

namespace ww
{

template <ww_result_kind KIND>
struct result_policy {
    int rank; /* only for WW_RETURNED_TO */

    /* Whether this rank's output is written. */
    template <class Group>
    WW_DEVICE bool reaches(const Group &group) const
    {
        return KIND != WW_RETURNED_TO || group.rank() == rank;
    }

    /* It costs nothing where the compiler knows the rank and the size. */
    template <class Group>
    WW_DEVICE void check(const Group &group) const
    {
        detail::require(KIND != WW_RETURNED_TO || (rank >= 0 && rank < group.size()),
                        "returned_to names a rank outside the group");
    }
};

WW_DEVICE constexpr result_policy<WW_BROADCASTED> broadcasted()
{
    return {};
}

WW_DEVICE constexpr result_policy<WW_RETURNED_TO> returned_to(int rank)
{
    return {rank};
}

WW_DEVICE constexpr result_policy<WW_DISTRIBUTED> distributed()
{
    return {};
}

} // namespace ww

#endif
