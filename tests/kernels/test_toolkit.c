/* Which NVRTC and which headers are chosen, tried with the stand-in libraries of stand_ins/. */
#include "tests/support/sandbox.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include <warpwatch/device.h>

#include "core/base/text.h"
#include "kernels/runtime/cuda/nvrtc.h"

/* The choice is made once in a process, so each test runs this program again to make it. */
static int print_choice(void)
{
    ww_buf cubin = {0};
    ww_err err;

    if (ww_gpu_count(&err))
        ww_nvrtc_compile("", 90, &cubin, &err);
    puts(err.message);
    return 0;
}

static const char *choice_under(const char *driver_version)
{
    setenv("DRIVER_VERSION", driver_version, 1);
    return RUN(0, "/proc/self/exe", "choose")->out.data;
}

static void install_nvrtc(const char *folder, const char *major)
{
    RUN(0, "sh", "-ec", "mkdir -p $1; cd $1; cp \"$0/libnvrtc$2.so\" libnvrtc.so.$2", STAND_INS,
        folder, major);
    RUN(0, "sh", "-ec", "cd $0; cp libnvrtc.so.$1 libnvrtc-builtins.so.$1.99", folder, major);
}

/* The loader finds the driver, and whatever a test installs in loader/. */
static int enter(void **state)
{
    if (sandbox_enter(state))
        return -1;
    RUN(0, "sh", "-ec", "mkdir loader; cp \"$0/libdriver.so\" loader/libcuda.so.1", STAND_INS);
    return setenv("LD_LIBRARY_PATH", "loader", 1) || unsetenv("CUDA_HOME") ||
           unsetenv("CONDA_PREFIX");
}

TEST(the_newest_nvrtc_that_the_driver_supports_is_chosen)
{
    install_nvrtc("loader", "12");
    install_nvrtc("loader", "13");
    assert_contains(choice_under("12040"), "NVRTC 12.99");
    assert_contains(choice_under("13000"), "NVRTC 13.99");
    assert_contains(choice_under("14000"), "NVRTC 13.99");
    assert_contains(choice_under("11080"), "driver supports CUDA only up to 11.8; upgrade it");
}

TEST(an_nvrtc_that_is_too_new_for_the_driver_is_refused_with_the_remedy)
{
    install_nvrtc("loader", "13");
    const char *choice = choice_under("12040");

    if (ww_starts_with(choice, "NVRTC 12."))
        skip(); /* this machine has a real one */
    assert_contains(choice, "only up to 12.4; upgrade it, or set CUDA_HOME to a CUDA 12 Toolkit");
}

TEST(cuda_home_and_its_headers_are_found_in_every_layout)
{
    static const struct {
        const char *home, *libraries, *script, *headers;
    } layouts[] = {
        {"nvidia", "nvidia/lib64", ":", "nvidia/include"},
        {"conda", "conda/targets/x86_64-linux/lib",
         "mkdir conda/lib conda/include; ln -rs conda/targets/*/lib/* conda/lib",
         "conda/targets/x86_64-linux/include"},
        {"debian", "debian/lib/x86_64-linux-gnu", ":", "debian/include"},
        {"fedora", "fedora/lib64", ":", "fedora/include/cuda"},
    };

    install_nvrtc("loader", "13");
    for (size_t i = 0; i < WW_COUNT(layouts); i++) {
        char *option = ww_format("/%s/cccl ", layouts[i].headers);

        install_nvrtc(layouts[i].libraries, "12");
        RUN(0, "sh", "-ec", "mkdir -p $0/cccl; touch $0/cuda_fp16.h; eval \"$1\"",
            layouts[i].headers, layouts[i].script);
        setenv("CUDA_HOME", layouts[i].home, 1);
        const char *choice = choice_under("13000");
        assert_contains(choice, "NVRTC 12.99");
        assert_contains(choice, option);
        free(option);
    }
}

TEST(the_harness_says_when_it_passes_over_cuda_home)
{
    install_nvrtc("loader", "12");
    install_nvrtc("new/lib64", "13");
    setenv("CUDA_HOME", "new", 1);
    assert_contains(choice_under("12040"), "NVRTC 12.99");
    assert_contains(
        RUN(2, "warpwatch-bench", "-d", "gpu", "--quick")->err.data,
        "warning: CUDA_HOME is ignored, since 'new' has no NVRTC 12, which this driver needs");
}

static int print_cache_key(void)
{
    char key[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    ww_nvrtc_version(&(ww_err){0});
    ww_nvrtc_fingerprint("#include <cub/block.cuh>", 90, &hash);
    ww_hash_text(&hash, key);
    return puts(key) < 0;
}

TEST(a_header_that_is_updated_in_place_changes_the_key_of_the_cache)
{
    install_nvrtc("cuda/lib64", "13");
    setenv("CUDA_HOME", "cuda", 1);
    setenv("DRIVER_VERSION", "13000", 1);
    RUN(0, "sh", "-ec",
        "mkdir -p cuda/include/cccl/cub; cd cuda/include; touch cuda_fp16.h;"
        "echo 1 > cccl/cub/block.cuh; touch -d 2001-01-01 cccl/cub/block.cuh");
    char *before = ww_strdup(RUN(0, "/proc/self/exe", "key")->out.data);

    assert_string_equal(RUN(0, "/proc/self/exe", "key")->out.data, before);
    RUN(0, "sh", "-ec",
        "sleep 0.02; cd cuda/include/cccl/cub; echo 2 > block.cuh; touch -d 2001-01-01 block.cuh");
    assert_string_not_equal(RUN(0, "/proc/self/exe", "key")->out.data, before);
    free(before);
}

#define WITH_DRIVER(test) cmocka_unit_test_setup_teardown(test, enter, sandbox_leave)

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        WITH_DRIVER(the_newest_nvrtc_that_the_driver_supports_is_chosen),
        WITH_DRIVER(an_nvrtc_that_is_too_new_for_the_driver_is_refused_with_the_remedy),
        WITH_DRIVER(cuda_home_and_its_headers_are_found_in_every_layout),
        WITH_DRIVER(the_harness_says_when_it_passes_over_cuda_home),
        WITH_DRIVER(a_header_that_is_updated_in_place_changes_the_key_of_the_cache),
    };

    if (argc > 1 && !strcmp(argv[1], "choose"))
        return print_choice();
    if (argc > 1 && !strcmp(argv[1], "key"))
        return print_cache_key();
    return cmocka_run_group_tests(tests, NULL, NULL);
}
