/* What the four cooperative suites share: everything but their operation and their policies. */
#ifndef WW_BENCH_SUITES_COOP_SUITE_H
#define WW_BENCH_SUITES_COOP_SUITE_H

#include <warpwatch/bench.h>
#include <warpwatch/cooperative.h>

typedef struct {
    ww_coop_args args;
    int ranks;
    const void *items;
} coop_problem;

typedef struct {
    ww_coop_plan *plan;
    void *outputs;
} coop_trial;

extern const ww_axis coop_axes[];

int coop_set_up(ww_state *state, coop_problem *problem, ww_coop_operation operation, ww_err *err);

double coop_launch_ns(ww_state *state);

/* Hooks. */
int coop_prepare(ww_state *state, void *data, ww_err *err);
int coop_prepare_cub(ww_state *state, void *data, ww_err *err);
int coop_prepare_cub_radix(ww_state *state, void *data, ww_err *err);
int coop_launch(ww_state *state, void *data, ww_err *err);
int coop_check(ww_state *state, void *data, ww_err *err);
int coop_release(ww_state *state, void *data, ww_err *err);

#endif
