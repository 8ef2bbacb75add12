/* The cases that the cooperative device functions must get right, on a GPU or on the shim. */
#ifndef WW_TESTS_KERNELS_COOP_CASES_H
#define WW_TESTS_KERNELS_COOP_CASES_H

#include "tests/kernels/coop_script.h"

typedef struct {
    ww_group_kind group;
    ww_type type;
    int items_per_rank, threads;
    int blocks; /* of a cluster or the grid */
} coop_variant;

/* The source of coop_kernel.cu for it, for the caller to free. */
char *coop_variant_source(const coop_variant *variant);

/* Queues the steps, which are in host memory. Except for a grid, several groups take them. */
void coop_launch(ww_device *device, const coop_variant *variant, coop_steps steps);

/* Compiles them in parallel, and has each take a whole script. */
void coop_check_variants(ww_device *device, const coop_variant *variants, size_t count);

/* Every type, each with another small shape: odd ones too, and at most 4 blocks at once. */
void coop_check_every_type(ww_device *device, ww_group_kind group);

/* One run of a ww_coop_plan for WW_I32, with several repetitions. */
void coop_check_plan(ww_device *device, ww_coop_args args, ww_result_policy policy);

#endif
