/* Taking an array, of which each rank has computed its slice, to where the result policy says. */
#ifndef WARPWATCH_COOPERATIVE_DELIVER_CUH
#define WARPWATCH_COOPERATIVE_DELIVER_CUH

#include <warpwatch/cooperative/fold.cuh>
#include <warpwatch/cooperative/result_policy.cuh>

namespace ww::detail
{

/* The items that an output is known to hold; 0 for a pointer. */
template <class Out>
constexpr int extent = 0;
template <class T, int N>
constexpr int extent<T (&)[N]> = N;

template <class Group, class T, int ITEMS>
WW_DEVICE void put_in_exchange(Group &group, const T (&slice)[ITEMS])
{
    static_assert(Group::exchange_bytes >= room_for<T, ITEMS>,
                  "the group's EXCHANGE_BYTES must be at least ww::room_for<T, ITEMS>");
#pragma unroll
    for (int i = 0; i < ITEMS; i++)
        *group.template exchange_slot<T, ITEMS>(group.rank() * ITEMS + i) = slice[i];
}

template <int ITEMS, class Group, class T>
WW_DEVICE void copy_exchange(Group &group, T *out)
{
    for (int i = 0; i < group.size() * ITEMS; i++)
        out[i] = *group.template exchange_slot<T, ITEMS>(i);
}

/* The lanes fill each other's outputs, so that their stores are coalesced. */
template <int ITEMS, class Group, class T>
WW_DEVICE void copy_exchange_as_warp(Group &group, T *out)
{
#pragma unroll 1
    for (int first = lane(); first < group.size() * ITEMS; first += LANES * ITEMS) {
        T held[ITEMS];

#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            held[i] = *group.template exchange_slot<T, ITEMS>(first + i * LANES);
#pragma unroll 4
        for (int owner = 0; owner < LANES; owner++) {
            T *theirs = (T *)from_lane(word(out), owner) + first;

#pragma unroll
            for (int i = 0; i < ITEMS; i++)
                theirs[i * LANES] = held[i];
        }
    }
}

template <class Group, class T, int ITEMS>
WW_DEVICE void broadcast(Group &group, const T (&slice)[ITEMS], T *out)
{
    put_in_exchange(group, slice);
    group.sync();
    if (__all_sync(ALL_LANES, __isGlobal(out)))
        copy_exchange_as_warp<ITEMS>(group, out);
    else
        copy_exchange<ITEMS>(group, out);
    group.sync();
}

/* The warp's slices, to where they start. The lanes swap items first, so that stores coalesce. */
template <class Block, class T, int ITEMS>
WW_DEVICE void store_as_warp(Block &block, const T (&slice)[ITEMS], T *to)
{
    if constexpr (ITEMS == 1) {
        to[lane()] = slice[0];
    } else {
        int first = (block.rank() - lane()) * ITEMS + lane();
        T held[ITEMS];

        put_in_exchange(block, slice);
        __syncwarp();
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            held[i] = *block.template exchange_slot<T, ITEMS>(first + i * LANES);
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            to[lane() + i * LANES] = held[i];
    }
}

/* The slices go straight to the receiver's output. Only where the others cannot reach that does the
 * receiver copy the array from the exchange buffer. */
template <class Group, class T, int ITEMS>
WW_DEVICE void gather(Group &group, int receiver, const T (&slice)[ITEMS], T *out)
{
    bool receives = group.rank() == receiver;
    T *reachable = (T *)group.from_rank(receives && __isGlobal(out) ? word(out) : 0, receiver);

    if (reachable) {
        store_as_warp(group.block(), slice, reachable + (group.rank() - lane()) * ITEMS);
    } else {
        put_in_exchange(group, slice);
        group.sync();
        if (receives)
            copy_exchange<ITEMS>(group, out);
    }
    group.sync();
}

template <class Group, ww_result_kind KIND, class T, int ITEMS, class Out>
WW_DEVICE void deliver(Group &group, result_policy<KIND> policy, const T (&slice)[ITEMS], Out &&out)
{
    constexpr int NEEDED = KIND == WW_DISTRIBUTED ? ITEMS : Group::least_size * ITEMS;

    check_item_type<T>();
    static_assert(!extent<Out> || extent<Out> >= NEEDED,
                  "the output must hold a slice if it is distributed, and else the whole array");
    T *place = out;

    policy.check(group);
    if constexpr (extent<Out> != 0 && KIND != WW_DISTRIBUTED) /* the launch decides a grid's size */
        require(extent<Out> >= group.size() * ITEMS, "the output is too small for the whole array");
    if constexpr (KIND == WW_BROADCASTED) {
        broadcast(group, slice, place);
    } else if constexpr (KIND == WW_RETURNED_TO) {
        gather(group, policy.rank, slice, place);
    } else {
#pragma unroll
        for (int i = 0; i < ITEMS; i++)
            place[i] = slice[i];
    }
}

} // namespace ww::detail

#endif
