/* The steps of a scan, which restarts at the items that a mask of heads has. */
#ifndef WW_KERNELS_COMMON_SCAN_WORK_CUH
#define WW_KERNELS_COMMON_SCAN_WORK_CUH

#include "kernels/common/own_items.cuh"
#include "kernels/common/tile_store.cuh"

/* What a thread's items combine to, from its last head on. */
template <class Op, class Value>
WW_INLINE Value ww_reduce_own(const ww_own_items<Value> &values, const ww_mask &heads)
{
    Value running = values[0];

#pragma unroll
    for (int i = 1; i < WW_PER_THREAD; i++)
        running = heads[i] ? values[i] : Op()(running, values[i]);
    return running;
}

/* Scans the array in place and stores it. `before` is what the items before this thread's combine
 * to, from the last head on. Only an exclusive scan uses `initial`. */
template <class Op, bool EXCLUSIVE, class Value>
WW_INLINE void ww_scan_and_store(Value *output, ww_array<Value> &array, const ww_span &span,
                                 const ww_mask &heads, Value initial, Value before)
{
    ww_own_items<Value> values(array);
    Value running = EXCLUSIVE ? Op()(initial, before) : before;

#pragma unroll
    for (int i = 0; i < WW_PER_THREAD; i++) {
        Value value = values[i];

        if constexpr (EXCLUSIVE) {
            running = heads[i] ? initial : running;
            values.set(i, running);
            running = Op()(running, value);
        } else {
            running = heads[i] ? value : Op()(running, value);
            values.set(i, running);
        }
    }
    values.write_back(array);
    ww_store_by_warps(output, array, span);
}

#endif
