/* The fixtures that need a GPU. */
#include "fixtures.h"

#include <string.h>

static const char source[] =
    "__device__ uint64_t now() {\n"
    "    uint64_t ns;\n"
    "    asm volatile(\"mov.u64 %0, %%globaltimer;\" : \"=l\"(ns));\n"
    "    return ns;\n"
    "}\n"
    "extern \"C\" __global__ void spin_then_write(int *out, uint64_t ns) {\n"
    "    for (uint64_t start = now(); now() - start < ns;)\n"
    "        continue;\n"
    "    *out = 1;\n"
    "}\n";

static int set_up(ww_state *state, void *data, ww_err *err)
{
    int **out = data;

    *out = ww_state_output(state, "out", sizeof **out, err);
    return *out ? ww_state_expect(state, *out, &(int){1}, 1, sizeof **out, err) : -1;
}

static int spin(ww_state *state, const char *text, int *out, uint64_t ns, ww_launch shape,
                ww_err *err)
{
    const ww_kernel *kernel = ww_state_kernel(state, text, "spin_then_write", err);

    shape.args = (void *[]){&out, &ns};
    return kernel ? ww_device_launch(ww_state_device(state), kernel, &shape, err) : -1;
}

static int launch_faults(ww_state *state, void *data, ww_err *err)
{
    const char *name = ww_state_policy_name(state);
    ww_launch shape = {.block = {strcmp(name, "too_wide") ? 1 : 2048},
                       .shared_bytes = strcmp(name, "too_greedy") ? 0 : 1 << 20};

    return spin(state, strcmp(name, "broken") ? source : "not CUDA",
                strcmp(name, "illegal") ? *(int **)data : (int *)16,
                strcmp(name, "overlong") ? 0 : 5000000000, shape, err);
}

const ww_benchmark gpu_faults = {"gpu_faults",
                                 .runs_on = WW_ON_GPU,
                                 .policies = (const ww_bench_policy[]){{"default"},
                                                                       {"illegal"},
                                                                       {"overlong"},
                                                                       {"too_wide"},
                                                                       {"too_greedy"},
                                                                       {"broken"},
                                                                       {"last"},
                                                                       {0}},
                                 .data_size = sizeof(int *),
                                 .set_up = set_up,
                                 .launch = launch_faults};

static int launch_spin(ww_state *state, void *data, ww_err *err)
{
    return spin(state, source, *(int **)data, (uint64_t)ww_state_int(state, "Nanoseconds"),
                (ww_launch){0}, err);
}

const ww_benchmark gpu_spin = {
    "gpu_spin",
    .runs_on = WW_ON_GPU,
    .axes = (const ww_axis[]){{"Nanoseconds", WW_AXIS_INT, "[0,1024,10240,102400,1024000]"}, {0}},
    .data_size = sizeof(int *),
    .set_up = set_up,
    .launch = launch_spin};

static int launch_and_wait(ww_state *state, void *data, ww_err *err)
{
    int out;

    if (spin(state, source, *(int **)data, 0, (ww_launch){0}, err))
        return -1;
    return ww_device_download(ww_state_device(state), &out, *(int **)data, sizeof out, err);
}

const ww_benchmark gpu_waits = {
    "gpu_waits",          .runs_on = WW_ON_GPU, .data_size = sizeof(int *),
    .synchronizes = true, .set_up = set_up,     .launch = launch_and_wait};

const ww_benchmark gpu_waits_unmarked = {"gpu_waits_unmarked", .runs_on = WW_ON_GPU,
                                         .data_size = sizeof(int *), .set_up = set_up,
                                         .launch = launch_and_wait};
