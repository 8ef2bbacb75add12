/* What the compiler makes of the cooperative headers. It needs NVRTC but no GPU. */
#include <stdio.h>
#include <stdlib.h>

#include "core/base/text.h"
#include "kernels/runtime/cuda/nvrtc.h"
#include "tests/kernels/coop_cases.h"
#include "tests/shim/shim_device.h"

/* Returns the compiler's complaint, or "". */
static const char *compile(char *source, int compute_capability)
{
    static ww_err err;
    ww_buf cubin = {0};
    int rc = ww_nvrtc_compile(source, compute_capability, &cubin, &err);

    ww_buf_free(&cubin);
    free(source);
    if (rc && err.kind == WW_ERR_UNSUPPORTED)
        skip(); /* an older NVRTC */
    return rc ? err.message : "";
}

TEST(every_group_compiles_with_every_algorithm)
{
    static const struct {
        coop_variant variant;
        int compute_capability;
    } cases[] = {
        {{WW_GROUP_WARP, WW_I8, 1, 32}, 75},
        {{WW_GROUP_BLOCK, WW_U64, 1, 64}, 80},
        {{WW_GROUP_CLUSTER, WW_F32, 1, 32, 2}, 90},
        {{WW_GROUP_GRID, WW_F64, 1, 32}, 120},
    };

    for (size_t i = 0; i < WW_COUNT(cases); i++)
        assert_string_equal(
            compile(coop_variant_source(&cases[i].variant), cases[i].compute_capability), "");
}

static int compile_only(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    const char *complaint = compile(ww_strdup(kernel->source), device->info.compute_capability);

    return *complaint ? WW_FAIL(err, "%s", complaint) : 0;
}

TEST(the_kernel_that_the_suites_time_compiles_for_every_kind_of_output)
{
    static const ww_coop_operation operations[] = {WW_COOP_SUM, WW_COOP_INCLUSIVE_SCAN,
                                                   WW_COOP_SORT, WW_COOP_ANY_OF};
    ww_device *device = shim_open(90, 2);
    ww_device_ops ops = *device->ops;
    ww_err err;

    ops.load = compile_only;
    device->ops = &ops;
    for (int group = 0; group < WW_GROUP_COUNT; group++) {
        ww_coop_plan *plan =
            ww_coop_prepare(device, &(ww_coop_args){{operations[group], WW_F64, 2}, group},
                            &(ww_result_policy){group % 3}, &err);

        assert_ok(!plan, &err);
        ww_coop_release(plan);
    }
    ww_device_close(device);
}

static const char *compile_call(const char *call)
{
    return compile(ww_format("#include <warpwatch/cooperative.cuh>\n"
                             "extern \"C\" __global__ void k() {\n"
                             "    __shared__ ww::block_group<64, 8>::scratch scratch;\n"
                             "    ww::block_group<64, 8> block(scratch);\n"
                             "    int two[2] = {}, three[3] = {}, one; bool any;\n"
                             "    ww::%s;\n"
                             "}\n",
                             call),
                   90);
}

TEST(a_call_that_cannot_work_is_refused_with_the_reason)
{
    assert_string_equal(compile_call("sort(block, ww::distributed(), two, two)"), "");
    assert_contains(compile_call("reduce(block, ww::distributed(), two, one)"),
                    "a single value has no slices");
    assert_contains(compile_call("any_of(block, ww::distributed(), two, any)"),
                    "a single value has no slices");
    assert_contains(
        compile(coop_variant_source(&(coop_variant){WW_GROUP_CLUSTER, WW_I32, 1, 32, 2}), 80),
        "a cluster_group needs compute capability 9.0");
    assert_contains(compile_call("sort(block, ww::distributed(), three, three)"),
                    "EXCHANGE_BYTES must be at least");
    assert_contains(compile_call("inclusive_scan(block, ww::broadcasted(), two, two)"),
                    "and else the whole array");
}

TEST(items_of_half_precision_are_refused_and_not_added_as_integers)
{
    static const char *const calls[] = {"reduce(warp, ww::broadcasted(), items, *out)",
                                        "inclusive_scan(warp, ww::distributed(), items, out)"};

    for (size_t i = 0; i < WW_COUNT(calls); i++)
        assert_contains(compile(ww_format("#include <cuda_fp16.h>\n"
                                          "#include <warpwatch/cooperative.cuh>\n"
                                          "__global__ void k(__half *out) {\n"
                                          "    ww::warp_group<> warp;\n"
                                          "    __half items[] = {0.5F};\n"
                                          "    ww::%s;\n"
                                          "}\n",
                                          calls[i]),
                                90),
                        "an item must be an integer of 8 to 64 bits, a float or a double");
}

TEST(a_cluster_under_nvrtc_12_0_is_unsupported_and_not_an_error)
{
    char *kernel = coop_variant_source(&(coop_variant){WW_GROUP_CLUSTER, WW_I32, 1, 32, 2});
    char *source = ww_format("#undef __CUDACC_VER_MAJOR__\n#define __CUDACC_VER_MAJOR__ 12\n"
                             "#undef __CUDACC_VER_MINOR__\n#define __CUDACC_VER_MINOR__ 0\n%s",
                             kernel);
    ww_buf cubin = {0};
    ww_err err;

    assert_int_equal(ww_nvrtc_compile(source, 90, &cubin, &err), -1);
    assert_int_equal(err.kind, WW_ERR_UNSUPPORTED);
    assert_true(ww_ends_with(err.message,
                             "sm_90: this CUDA Toolkit is too old: a cluster_group needs 12.1"));
    free(source);
    free(kernel);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_group_compiles_with_every_algorithm),
        cmocka_unit_test(the_kernel_that_the_suites_time_compiles_for_every_kind_of_output),
        cmocka_unit_test(a_call_that_cannot_work_is_refused_with_the_reason),
        cmocka_unit_test(items_of_half_precision_are_refused_and_not_added_as_integers),
        cmocka_unit_test(a_cluster_under_nvrtc_12_0_is_unsupported_and_not_an_error),
    };
    ww_err err;

    if (!ww_nvrtc_version(&err)) {
        printf("skipped: %s\n", err.message);
        return EXIT_SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
