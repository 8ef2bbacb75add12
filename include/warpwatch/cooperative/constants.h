/* What host code and kernels both need to know about the cooperative algorithms. */
#ifndef WARPWATCH_COOPERATIVE_CONSTANTS_H
#define WARPWATCH_COOPERATIVE_CONSTANTS_H

/* Who gets a group's result. The output of any other rank is not touched. */
typedef enum {
    WW_BROADCASTED, /* every rank, all of it, identical to the bit */
    WW_RETURNED_TO, /* one rank, all of it */
    WW_DISTRIBUTED, /* every rank, the slice at the place of its own items */
} ww_result_kind;

typedef enum {
    WW_GROUP_WARP,
    WW_GROUP_BLOCK,
    WW_GROUP_CLUSTER,
    WW_GROUP_GRID,
    WW_GROUP_COUNT,
} ww_group_kind;

/* Those before the scans give a single value, and the others an array as long as their input. */
typedef enum {
    WW_COOP_SUM,
    WW_COOP_MIN,
    WW_COOP_MAX,
    WW_COOP_ANY_OF, /* a bool: whether any item is not zero */
    WW_COOP_INCLUSIVE_SCAN,
    WW_COOP_EXCLUSIVE_SCAN,
    WW_COOP_SORT,
    WW_COOP_OPERATION_COUNT,
} ww_coop_operation;

#define WW_COOP_GIVES_ARRAY(operation) ((operation) >= WW_COOP_INCLUSIVE_SCAN)

/* The exchange bytes that a group needs to sort or gather this many items for each rank. */
#define WW_COOP_EXCHANGE_BYTES(item_bytes, items) (((item_bytes) < 4 ? 4 : (item_bytes)) * (items))

/* The global memory of a ww::grid_group: its barrier, two totals for each block, and its exchange
 * buffer. */
#define WW_GRID_BARRIER_BYTES 128
#define WW_GRID_SCRATCH_BYTES(blocks, threads, exchange_bytes)                                     \
    (WW_GRID_BARRIER_BYTES + (blocks) * (16 + 1ULL * (threads) * (exchange_bytes)))

#endif
