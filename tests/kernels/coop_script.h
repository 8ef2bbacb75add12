/* Every valid combination of an operation and a result policy, each twice in a row on other items,
 * and what must come of them on any group. */
#ifndef WW_TESTS_KERNELS_COOP_SCRIPT_H
#define WW_TESTS_KERNELS_COOP_SCRIPT_H

#include <warpwatch/cooperative.h>

#include "core/base/random.h"
#include "tests/kernels/coop_steps.h"
#include "tests/support/test.h"

typedef struct {
    ww_type type;
    int items_per_rank, ranks;
    int groups;     /* which take the steps side by side */
    bool is_kernel; /* so it can have private outputs and COOP_LATEST */
} coop_shape;

typedef struct {
    ww_device *device;
    coop_shape shape;
    struct {
        coop_step *at;
        size_t count;
    } steps;

    /* Of each step: floats that round, or NaNs, for which ranks need only agree with each other. */
    bool *is_inexact;
} coop_script;

/* The receivers are the first, a middle and the last rank. Items and outputs are on the device. */
coop_script coop_script_make(ww_device *device, coop_shape shape, ww_random *random);

/* Compares every rank's output with the reference, bit for bit, or finds it untouched. */
void coop_script_check_and_free(coop_script *script);

#endif
