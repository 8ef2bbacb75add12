/* The installed headers of the cooperative algorithms, run on the CPU. */
#include <signal.h>
#include <stdlib.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "tests/kernels/coop_cases.h"
#include "tests/shim/shim_device.h"

static void check_group(ww_group_kind group)
{
    ww_device *device = shim_open(90, 4);

    coop_check_every_type(device, group);
    ww_device_close(device);
}

TEST(a_warp_is_right_in_every_combination)
{
    check_group(WW_GROUP_WARP);
}

TEST(a_block_is_right_in_every_combination)
{
    check_group(WW_GROUP_BLOCK);
}

TEST(a_cluster_is_right_in_every_combination)
{
    check_group(WW_GROUP_CLUSTER);
}

TEST(a_grid_is_right_in_every_combination)
{
    check_group(WW_GROUP_GRID);
}

/* A lane then combines the totals of several blocks. */
TEST(a_grid_of_more_blocks_than_lanes_is_right_without_the_instructions_of_newer_gpus)
{
    ww_device *device = shim_open(75, 35);

    coop_check_variants(device, &(coop_variant){WW_GROUP_GRID, WW_I32, 8, 32, 35}, 1);
    ww_device_close(device);
}

TEST(the_kernel_that_the_suites_time_is_right)
{
    ww_device *device = shim_open(90, 4);

    coop_check_plan(device, (ww_coop_args){{WW_COOP_SORT, WW_I32, 2}, WW_GROUP_WARP},
                    (ww_result_policy){WW_BROADCASTED});
    coop_check_plan(device, (ww_coop_args){{WW_COOP_EXCLUSIVE_SCAN, WW_I32, 3}, WW_GROUP_BLOCK},
                    (ww_result_policy){WW_DISTRIBUTED});
    coop_check_plan(device, (ww_coop_args){{WW_COOP_MAX, WW_I32, 1}, WW_GROUP_CLUSTER},
                    (ww_result_policy){WW_RETURNED_TO, 700});
    coop_check_plan(device, (ww_coop_args){{WW_COOP_INCLUSIVE_SCAN, WW_I32, 1}, WW_GROUP_GRID},
                    (ww_result_policy){WW_RETURNED_TO, 5});
    ww_device_close(device);
}

static void assert_skipped(ww_device *device, ww_coop_args args, const char *reason)
{
    ww_err err;

    assert_null(ww_coop_prepare(device, &args, &(ww_result_policy){WW_BROADCASTED}, &err));
    assert_int_equal(err.kind, WW_ERR_UNSUPPORTED);
    assert_contains(err.message, reason);
    ww_device_close(device);
}

TEST(what_a_gpu_cannot_run_is_unsupported_with_the_reason)
{
    assert_skipped(shim_open(80, 1), (ww_coop_args){{WW_COOP_SUM, WW_I32, 1}, WW_GROUP_CLUSTER},
                   "a cluster needs compute capability 9.0, and 'shim sm_80' has 8.0");
    assert_skipped(shim_open(90, 40), (ww_coop_args){{WW_COOP_SORT, WW_I32, 1}, WW_GROUP_GRID},
                   "each of the grid's 10240 ranks takes 400 MiB");
}

static void launch_for_rank_32(void)
{
    ww_device *device = shim_open(90, 1);
    int items[32] = {0}, outputs[32];
    coop_step step = {WW_COOP_SUM,   WW_RETURNED_TO,  32, false,
                      (char *)items, (char *)outputs, 32, sizeof(int)};

    coop_launch(device, &(coop_variant){WW_GROUP_WARP, WW_I32, 1, 32}, (coop_steps){&step, 1});
}

TEST(a_rank_outside_the_group_ends_the_kernel_with_the_reason)
{
    char said[256] = "";
    int ends[2], status;

    assert_int_equal(pipe(ends), 0);
    pid_t child = fork();
    if (!child) {
        setrlimit(RLIMIT_CORE, &(struct rlimit){0});
        dup2(ends[1], STDERR_FILENO);
        launch_for_rank_32();
        _exit(0);
    }
    close(ends[1]);
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(read(ends[0], said, sizeof said - 1) > 0);
    close(ends[0]);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGABRT);
    assert_contains(said, "returned_to names a rank outside the group");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_warp_is_right_in_every_combination),
        cmocka_unit_test(a_block_is_right_in_every_combination),
        cmocka_unit_test(a_cluster_is_right_in_every_combination),
        cmocka_unit_test(a_grid_is_right_in_every_combination),
        cmocka_unit_test(
            a_grid_of_more_blocks_than_lanes_is_right_without_the_instructions_of_newer_gpus),
        cmocka_unit_test(the_kernel_that_the_suites_time_is_right),
        cmocka_unit_test(what_a_gpu_cannot_run_is_unsupported_with_the_reason),
        cmocka_unit_test(a_rank_outside_the_group_ends_the_kernel_with_the_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
