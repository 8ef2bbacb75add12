/* The loop that is timed, for the cooperative algorithms and for CUB alike.
 *
 * Each of a receiver's items is recomputed from its latest output, masked with a zero that only the
 * host knows. So no call can start early or be optimised away, and yet all give the same result. */
#ifndef WW_KERNELS_COOPERATIVE_REPEAT_CUH
#define WW_KERNELS_COOPERATIVE_REPEAT_CUH

#include "kernels/cooperative/params.h"

/* One instruction for each 32 bits. */
template <class T, class Out>
WW_INLINE void coop_depend(T &item, Out out, ww_u64 zero)
{
    ww_u64 bits = 0, out_bits = 0;

    memcpy(&bits, &item, sizeof item);
    memcpy(&out_bits, &out, sizeof out);
    bits ^= out_bits & zero;
    memcpy(&item, &bits, sizeof item);
}

template <class T, int ITEMS>
struct coop_repeater {
    const ww_coop_params &params;
    int rank, ranks;
    T items[ITEMS];

    WW_INLINE coop_repeater(const ww_coop_params &given, int own_rank, int size)
        : params(given), rank(own_rank), ranks(size)
    {
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            items[i] = ((const T *)params.items)[rank * ITEMS + i];
    }

    /* Each takes call(items, out). `place` is this rank's among the receivers, or -1. */
    template <class Out, class Call>
    WW_INLINE void value(int place, Call call)
    {
        Out out = Out();

#pragma unroll 1
        for (ww_u32 left = params.repeats; left; left--) {
            call(items, out);
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                coop_depend(items[i], out, params.zero);
        }
        if (place >= 0)
            ((Out *)params.outputs)[place] = out;
    }

    template <class Call>
    WW_INLINE void slice(Call call)
    {
        T out[ITEMS] = {};

#pragma unroll 1
        for (ww_u32 left = params.repeats; left; left--) {
            call(items, out);
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                coop_depend(items[i], out[i], params.zero);
        }
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            ((T *)params.outputs)[rank * ITEMS + i] = out[i];
    }

    template <class Call>
    WW_INLINE void array(int place, Call call)
    {
        T *out = place >= 0 ? (T *)params.outputs + (ww_u64)place * ranks * ITEMS : nullptr;

#pragma unroll 1
        for (ww_u32 left = params.repeats; left; left--) {
            call(items, out);
            T last = out ? out[ranks * ITEMS - 1] : T();
#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                coop_depend(items[i], last, params.zero);
        }
    }
};

#endif
