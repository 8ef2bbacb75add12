/* A harness program for the stand-in GPU. The kernel of the state Count=N is in the file N.cu. */
#include <stdio.h>

#include <warpwatch/bench.h>

static int prepare(ww_state *state, void *data, ww_err *err)
{
    char name[32], source[4096] = "";

    snprintf(name, sizeof name, "%d.cu", (int)ww_state_int(state, "Count"));
    FILE *file = fopen(name, "r");
    if (!file)
        return WW_FAIL(err, "there is no %s", name);
    size_t size = fread(source, 1, sizeof source - 1, file);
    fclose(file);
    *(const ww_kernel **)data = ww_device_kernel(ww_state_device(state), source, "scale", err);
    return size && *(const ww_kernel **)data ? 0 : -1;
}

/* The launches outside the timer are no part of the result. */
static int launch(ww_state *state, void *data, ww_err *err)
{
    const ww_kernel *kernel = *(const ww_kernel **)data;
    ww_device *device = ww_state_device(state);

    return ww_device_launch(device, kernel, &(ww_launch){{1}, {32}}, err) ||
           ww_state_start_timer(state, err) ||
           ww_device_launch(device, kernel, &(ww_launch){{7}, {256}}, err) ||
           ww_state_stop_timer(state, err) ||
           ww_device_launch(device, kernel, &(ww_launch){{2}, {32}}, err);
}

int main(int argc, char **argv)
{
    const ww_benchmark benchmark = {
        .name = "base",
        .runs_on = WW_ON_GPU,
        .axes = (const ww_axis[]){{"Count", WW_AXIS_INT, "[1:4]"}, {0}},
        .data_size = sizeof(ww_kernel *),
        .timed_by_hand = true,
        .prepare = prepare,
        .launch = launch,
    };

    return ww_bench_main(&benchmark, 1, argc, argv);
}
