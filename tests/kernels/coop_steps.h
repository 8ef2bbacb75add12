/* The calls that a test has its groups make one after another, as C and as CUDA. */
#ifndef WW_TESTS_KERNELS_COOP_STEPS_H
#define WW_TESTS_KERNELS_COOP_STEPS_H

#include <warpwatch/cooperative/constants.h>

enum {
    /* An exclusive scan from 1 for the latest item that is not zero. Its operator does not commute.
     */
    COOP_LATEST = WW_COOP_OPERATION_COUNT,
    COOP_PRIVATE_BYTES = 2048,
};

typedef struct {
    int operation;
    ww_result_kind result;
    int rank;
    bool is_private; /* a whole array goes to the thread's own memory first */

    /* For each group, `slots` outputs. There is one for each rank, or else just two: the
     * receiver's, and one that all the others are given. */
    const char *items;
    char *outputs;
    unsigned long long slots, slot_bytes;
} coop_step;

typedef struct {
    const coop_step *steps;
    int count;
    void *grid_scratch;
} coop_steps;

#ifdef __CUDACC__
__device__
#endif
    static inline char *
    coop_output(const coop_step *step, int group, int rank, int ranks)
{
    int slot = step->slots == (unsigned)ranks ? rank : rank != step->rank;

    return step->outputs + (group * step->slots + slot) * step->slot_bytes;
}

#endif
