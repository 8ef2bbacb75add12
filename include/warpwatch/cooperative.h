/* The cooperative algorithms from the host: their reference, and one group that runs them, which is
 * what the coop_* suites time. Kernels call them through <warpwatch/cooperative.cuh>, and threads
 * through <warpwatch/team.h>. */
#ifndef WARPWATCH_COOPERATIVE_H
#define WARPWATCH_COOPERATIVE_H

#include <warpwatch/result_policy.h>

WW_BEGIN_API

/* Scans are sums, and an exclusive one starts at 0. */
typedef struct {
    ww_coop_operation operation;
    ww_type type;
    int items_per_rank;
} ww_coop_task;

/* Fails as WW_ERR_UNSUPPORTED, with the reason, for a single value that is to be distributed and
 * for a rank outside the group. */
int ww_coop_check(const ww_coop_task *task, int ranks, const ww_result_policy *policy, ww_err *err);

/* The size of the output of one rank that receives something. */
size_t ww_coop_output_bytes(const ww_coop_task *task, int ranks, ww_result_kind result);

/* The definition of the right answer: the whole result, by one serial loop over the items of all
 * ranks, in host memory. A group adds floating-point items in another order. */
int ww_coop_reference(const ww_coop_task *task, int ranks, const void *items, void *result,
                      ww_err *err);

/* "warp", "block", "cluster" or "grid". */
int ww_group_parse(const char *name, ww_group_kind *group, ww_err *err);

/* On a GPU a block has 256 threads, a cluster 4 blocks, and the grid a block on each SM. On the
 * host the four groups are teams of 8, 16, 32 and 64 threads, however many CPUs there are. */
int ww_coop_ranks(const ww_device *device, ww_group_kind group);

typedef struct {
    ww_coop_task task; /* with at most 32 items for each rank */
    ww_group_kind group;

    /* How often a run does the task; 0 counts as 1. Each time gives the same result, but cannot
     * start before the previous one has reached its receivers. */
    unsigned repeats;
} ww_coop_args;

/* A group that is ready to run: its kernel and scratch memory, or its threads. */
typedef struct ww_coop_plan ww_coop_plan;

/* Fails as ww_coop_check does, where the device lacks the group, and where the outputs together
 * would pass 256 MiB. */
ww_coop_plan *ww_coop_prepare(ww_device *device, const ww_coop_args *args,
                              const ww_result_policy *policy, ww_err *err);

typedef enum {
    WW_COOP_CUB,       /* WarpReduce, BlockScan, BlockMergeSort and their like */
    WW_COOP_CUB_RADIX, /* BlockRadixSort */
} ww_coop_peer;

/* The same work by CUB, which has one result policy for each task: a single value is returned to
 * rank 0, and an array is distributed. Fails as WW_ERR_UNSUPPORTED without the optional CUB module,
 * for a cluster or a grid, and for a task that the suites do not have. */
ww_coop_plan *ww_coop_cub_prepare(ww_device *device, const ww_coop_args *args, ww_coop_peer peer,
                                  ww_err *err);

const ww_result_policy *ww_coop_plan_policy(const ww_coop_plan *plan);

/* Of the receivers' outputs, which lie one after another in the order of their ranks. */
size_t ww_coop_plan_bytes(const ww_coop_plan *plan);

/* Queues a run on the device's stream. `items` holds those of all ranks. Both pointers are to
 * device memory, aligned to an item. */
int ww_coop_run(ww_coop_plan *plan, const void *items, void *outputs, ww_err *err);

/* Accepts NULL. Release a plan before its device is closed. */
void ww_coop_release(ww_coop_plan *plan);

WW_END_API
#endif
