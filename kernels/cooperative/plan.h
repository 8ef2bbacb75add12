/* The inside of a ww_coop_plan, which has one of three ways to run. */
#ifndef WW_KERNELS_COOPERATIVE_PLAN_H
#define WW_KERNELS_COOPERATIVE_PLAN_H

#include <warpwatch/team.h>

#include "kernels/cooperative/params.h"

typedef struct {
    int (*prepare)(ww_coop_plan *plan, ww_err *err);
    int (*run)(const ww_coop_plan *plan, ww_coop_params *params, ww_err *err);
} ww_coop_runner;

extern const ww_coop_runner ww_coop_on_gpu, ww_coop_on_host, ww_coop_by_cub;

struct ww_coop_plan {
    const ww_coop_runner *runner;
    ww_device *device;
    ww_coop_args args;
    ww_result_policy policy;
    int ranks;

    const struct ww_kernel *kernel;
    void *grid_scratch;

    ww_team *team;
    struct ww_pool *threads;

    ww_coop_peer peer;
};

/* What the CUB module is called with. */
typedef struct {
    const ww_coop_plan *plan;
    const ww_coop_params *params;
} ww_coop_cub_call;

#endif
