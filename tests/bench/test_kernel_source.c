/* What goes before a benchmark's own kernel source. */
#include "tests/support/test.h"

#include "bench/worker/kernel_source.h"
#include "kernels/runtime/cuda/nvrtc.h"

TEST(a_kernel_gets_declarations_only_for_the_axes_that_it_names)
{
    const ww_axis axes[] = {{"T", WW_AXIS_TYPE},
                            {"N", WW_AXIS_POW2},
                            {"Elements", WW_AXIS_INT},
                            {"Rng", WW_AXIS_STRING},
                            {0}};
    json_t *values =
        json_pack("{ss, ss, ss, ss}", "T", "U16", "N", "4", "Elements", "9", "Rng", "a\"");
    ww_buf text = {0};

    ww_state_source(&(ww_state){&(ww_benchmark){.axes = axes}, values},
                    "T x[N]; f(Rng, NumElements);", &text);
    assert_contains(text.data, "typedef uint16_t T;\nconstexpr long long N = 4;\n"
                               "constexpr const char *Rng = \"\\141\\042\";\n#line 1\nT x[N];");
    ww_buf_free(&text);
    json_decref(values);
}

TEST(the_declarations_get_along_with_the_toolkits_headers)
{
    static const char source[] =
        "#include <cuda_fp16.h>\n"
        "#include <cub/block/block_reduce.cuh>\n"
        "extern \"C\" __global__ void sum(T *items, __half *half) {\n"
        "    *items = cub::BlockReduce<T, N>().Sum(items[threadIdx.x] + (T)(float)*half);\n"
        "}\n";
    const ww_axis axes[] = {{"T", WW_AXIS_TYPE}, {"N", WW_AXIS_INT}, {0}};
    ww_buf text = {0}, cubin = {0};
    ww_err err;

    if (!ww_nvrtc_version(&err))
        skip();
    json_t *values = json_pack("{ss, ss}", "T", "I64", "N", "128");
    ww_state_source(&(ww_state){&(ww_benchmark){.axes = axes}, values}, source, &text);
    assert_ok(ww_nvrtc_compile(text.data, 80, &cubin, &err), &err);
    assert_memory_equal(cubin.data, "\177ELF", 4);
    ww_buf_free(&text);
    ww_buf_free(&cubin);
    json_decref(values);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_kernel_gets_declarations_only_for_the_axes_that_it_names),
        cmocka_unit_test(the_declarations_get_along_with_the_toolkits_headers),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
