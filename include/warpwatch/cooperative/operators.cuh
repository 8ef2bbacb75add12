/* How items are combined. An operator of your own needs the same two members. */
#ifndef WARPWATCH_COOPERATIVE_OPERATORS_CUH
#define WARPWATCH_COOPERATIVE_OPERATORS_CUH

#include <warpwatch/cooperative/basics.cuh>

namespace ww
{
namespace detail
{

template <class T>
constexpr bool is_signed = T(-1) < T(1);

template <class Integer>
constexpr Integer highest = Integer(~word(0) >> (64 - 8 * sizeof(Integer) + is_signed<Integer>));

template <class Floating>
WW_DEVICE Floating not_a_number()
{
    return from_word<float>(highest<int>);
}

} // namespace detail

/* Integers wrap around. */
struct sum {
    template <class T>
    static WW_DEVICE T identity()
    {
        return T(-0.0);
    }

    /* A plain + could be fused with the multiplication that made this rank's own operand, and
     * ranks would then round differently. */
    template <class T>
    WW_DEVICE T operator()(T a, T b) const
    {
        if constexpr (detail::is_same<T, float>)
            return __fadd_rn(a, b);
        else if constexpr (detail::is_same<T, double>)
            return __dadd_rn(a, b);
        else if constexpr (sizeof(T) <= sizeof(unsigned))
            return T(unsigned(a) + unsigned(b));
        else
            return T(detail::word(a) + detail::word(b));
    }
};

/* For both, a NaN counts only if there is nothing else, and -0.0 is less than 0.0. */
struct minimum {
    template <class T>
    static WW_DEVICE T identity()
    {
        if constexpr (detail::is_floating<T>)
            return detail::not_a_number<T>();
        else
            return detail::highest<T>;
    }

    template <class T>
    WW_DEVICE T operator()(T a, T b) const
    {
        if constexpr (detail::is_floating<T>)
            return fmin(a, b);
        else
            return b < a ? b : a;
    }
};

struct maximum {
    template <class T>
    static WW_DEVICE T identity()
    {
        if constexpr (detail::is_floating<T>)
            return detail::not_a_number<T>();
        else
            return T(~detail::highest<T>);
    }

    template <class T>
    WW_DEVICE T operator()(T a, T b) const
    {
        if constexpr (detail::is_floating<T>)
            return fmax(a, b);
        else
            return a < b ? b : a;
    }
};

/* The predicate that any_of has unless it is given another. */
struct nonzero {
    template <class T>
    WW_DEVICE bool operator()(T item) const
    {
        return item != T(0);
    }
};

} // namespace ww

#endif
