/* Every algorithm on a stream of the caller's, captured in a CUDA graph. */
#include "tests/gpu/on_gpu.h"

#include <dlfcn.h>

#include "kernels/runtime/cuda/cuda_device.h"
#include "tests/kernels/copy_cases.h"
#include "tests/kernels/family_cases.h"
#include "tests/kernels/partition_cases.h"

enum {
    NON_BLOCKING = 1,  /* nothing on the default stream is ordered with it */
    CAPTURE_GLOBAL = 0 /* any call that a graph cannot hold is an error */
};

static int graphs;

/* Calls a function of the driver that the library does not use. */
#define DRIVER(name, Types, ...)                                                                   \
    assert_int_equal(((int(*) Types)dlsym(driver, name))(__VA_ARGS__), 0)

/* The graph runs twice, the second time on the scratch memory that the first left. */
static int launch_in_a_graph(bed_launch *launch, ww_device *device, const void *args,
                             const void *policy, ww_err *err)
{
    void *driver = dlopen("libcuda.so.1", RTLD_NOW), *graph, *executable;
    void *stream = ww_device_stream(device);

    DRIVER("cuStreamBeginCapture_v2", (void *, int), stream, CAPTURE_GLOBAL);
    int rc = launch(device, args, policy, err);
    DRIVER("cuStreamEndCapture", (void *, void **), stream, &graph);
    DRIVER("cuGraphInstantiateWithFlags", (void **, void *, uint64_t), &executable, graph, 0);
    for (int i = 0; i < 2; i++)
        DRIVER("cuGraphLaunch", (void *, void *), executable, stream);
    DRIVER("cuGraphExecDestroy", (void *), executable);
    DRIVER("cuGraphDestroy", (void *), graph);
    dlclose(driver);
    graphs++;
    return rc;
}

static void check_every_algorithm(void)
{
    const subject *const others[] = {&rle_subject, &partition_subject, &copy_subject};

    for (size_t i = 0; i < FAMILY + WW_COUNT(others); i++)
        check_shipped(i < FAMILY ? family[i] : others[i - FAMILY], gpu,
                      (shipped_trials){1 << 28, 1, 200, 2});
    copy_check_sorting_for_a_small_cache(gpu, &(ww_random){1});
}

TEST(every_algorithm_is_right_on_the_callers_stream_and_in_a_graph)
{
    void *stream;
    ww_err err;

    assert_ok(ww_device_synchronize(gpu, &err) ||
                  WW_CU(&err, cuStreamCreate, &stream, NON_BLOCKING),
              &err);
    ww_device_set_stream(gpu, stream);
    check_every_algorithm();
    bed_launcher = launch_in_a_graph;
    check_every_algorithm();
    assert_true(graphs >= 16);
    ww_device_set_stream(gpu, NULL);
    assert_ok(WW_CU(&err, cuStreamDestroy, stream), &err);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_algorithm_is_right_on_the_callers_stream_and_in_a_graph),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
