/* The recorder within this process, with real cubins and the stand-in for the driver and CUPTI. */
#include <dlfcn.h>
#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/base/base64.h"
#include "core/cuda/cubin.h"
#include "core/cuda/cuda_driver.h"
#include "core/cuda/recorder.h"
#include "core/run/kernels.h"
#include "tests/cuda/sources.h"
#include "tests/support/documents.h"

static void *driver;

/* For the functions that the harness does not use, whose arguments are all pointers. */
static void call(const char *name, const void *a, const void *b, const void *c)
{
    int (*function)(const void *, const void *, const void *) = dlsym(driver, name);

    assert_int_equal(function(a, b, c), 0);
}

static void *load(const char *source, bool as_library)
{
    ww_buf cubin = compiled(source);
    void *owner = NULL, *function = NULL;

    call(as_library ? "cuLibraryLoadData" : "cuModuleLoadData", &owner, cubin.data, NULL);
    call(as_library ? "cuLibraryGetKernel" : "cuModuleGetFunction", &function, owner, "scale");
    ww_buf_free(&cubin);
    return function;
}

static void launch(void *function)
{
    ww_cu.cuLaunchKernel(function, 5, 1, 1, 128, 1, 1, 0, NULL, NULL, NULL);
}

static const char *hash_at(const json_t *kernels, size_t index)
{
    return ww_json_member(json_array_get(kernels, index), "code_hash");
}

TEST(kernels_of_one_name_are_told_apart_however_they_were_loaded)
{
    void *functions[] = {load(SHORT, false), load(SHORT_TOO, false), load(SHORT, true),
                         load(SHORT_TOO, true)};

    launch(functions[2]);
    launch(functions[3]);
    ww_recorder_start();
    for (size_t i = 0; i < WW_COUNT(functions); i++)
        launch(functions[i]);
    json_t *kernels = ww_recorder_stop();

    assert_int_equal(json_array_size(kernels), 4);
    assert_string_not_equal(hash_at(kernels, 0), hash_at(kernels, 1));
    assert_string_equal(hash_at(kernels, 0), hash_at(kernels, 2));
    assert_string_equal(hash_at(kernels, 1), hash_at(kernels, 3));
    json_decref(kernels);
}

TEST(a_launch_has_its_shape_its_attributes_and_its_code)
{
    void *function = load("__global__ void other(int *p) { *p = 1; }" LONG, false);
    ww_cu_launch_attribute attributes[] = {{6, {1}}, {8, {0}}, {4, {2, 1, 1}}};
    ww_buf cubin = compiled(LONG), code = {0}, constants = {0}, stored = {0};

    ww_recorder_start();
    ww_cu.cuLaunchKernelEx(&(ww_cu_launch_config){{4, 2, 1}, {64, 1, 1}, 100, NULL, attributes, 3},
                           function, NULL, NULL);
    ww_cu.cuMemsetD8Async(&(char){0}, 0, 1, NULL);
    json_t *kernels = ww_recorder_stop(), *first = json_array_get(kernels, 0);
    json_t *machine_code = ww_recorder_take_code(), *again = ww_recorder_take_code();
    json_t *entry = json_object_get(machine_code, hash_at(kernels, 0));

    assert_json(json_object_get(first, "attributes"),
                "{'grid_shape': '4x2x1', 'programmatic_stream_serialization': 1,"
                " 'cluster_dimension': '2x1x1'}");
    assert_json(json_object_get(first, "blocks"), "8");
    assert_json(json_object_get(first, "shared_bytes"), "100");
    assert_json(json_array_get(kernels, 1), "{'name': 'memset'}");
    assert_json(json_object_get(entry, "sm"), "90");
    assert_true(ww_cubin_kernel(&cubin, "scale", &code, &constants));
    assert_true(ww_base64_decode(ww_json_member(entry, "base64"), &stored));
    assert_int_equal(stored.size, code.size);
    assert_memory_equal(stored.data, code.data, code.size);
    assert_int_equal(json_object_size(again), 0);
    json_decref(again);
    json_decref(machine_code);
    json_decref(kernels);
    ww_buf *buffers[] = {&cubin, &code, &constants, &stored};
    for (size_t i = 0; i < WW_COUNT(buffers); i++)
        ww_buf_free(buffers[i]);
}

TEST(a_graph_stands_for_its_nodes_and_an_unknown_one_for_unknown_code)
{
    void *executable;

    call("cuGraphInstantiateWithFlags", &executable, load(SHORT, false), NULL);
    ww_recorder_start();
    call("cuGraphLaunch", executable, NULL, NULL);
    json_t *known = ww_recorder_stop();
    ww_recorder_start();
    call("cuGraphLaunch", &executable, NULL, NULL);
    json_t *unknown = ww_recorder_stop();

    assert_json(json_array_get(known, 0), "{'name': 'memset'}");
    assert_json(json_object_get(json_array_get(known, 1), "name"), "'scale'");
    assert_true(ww_same_kernels(known, known));
    assert_false(ww_same_kernels(unknown, unknown));
    json_decref(known);
    json_decref(unknown);
}

TEST(no_launch_and_too_many_give_no_list)
{
    ww_recorder_start();
    assert_null(ww_recorder_stop());
    ww_recorder_start();
    for (int i = 0; i <= WW_MAX_LAUNCHES; i++)
        ww_cu.cuMemsetD8Async(&(char){0}, 0, 1, NULL);
    assert_null(ww_recorder_stop());
}

TEST(a_damaged_cubin_is_read_within_its_bounds)
{
    ww_buf cubin = compiled(SHORT), code = {0};
    size_t found = 0;

    for (size_t i = 0; i < cubin.size; i++) {
        cubin.data[i] = (char)~cubin.data[i];
        found += ww_cubin_kernel(&cubin, "scale", &code, &code);
        free(ww_elf_text_after(&cubin, ".note.nv.tkinfo", "release"));
        cubin.data[i] = (char)~cubin.data[i];
        code.size = 0;
    }
    assert_in_range(found, cubin.size / 2, cubin.size - 1);
    ww_buf_free(&code);
    ww_buf_free(&cubin);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(kernels_of_one_name_are_told_apart_however_they_were_loaded),
        cmocka_unit_test(a_launch_has_its_shape_its_attributes_and_its_code),
        cmocka_unit_test(a_graph_stands_for_its_nodes_and_an_unknown_one_for_unknown_code),
        cmocka_unit_test(no_launch_and_too_many_give_no_list),
        cmocka_unit_test(a_damaged_cubin_is_read_within_its_bounds),
    };
    ww_err err;

    if (argc == 1) /* the loader reads its path only at the start */
        return enter_stand_in() || execl("/proc/self/exe", argv[0], "again", NULL);
    if (!ww_nvrtc_version(&err)) {
        printf("skipped: %s\n", err.message);
        return EXIT_SKIPPED;
    }
    driver = dlopen("libcuda.so.1", RTLD_NOW);
    if (ww_cuda_init(&err) || ww_recorder_open(NULL, &err))
        return puts(err.message), EXIT_FAILURE;
    return cmocka_run_group_tests(tests, NULL, NULL);
}
