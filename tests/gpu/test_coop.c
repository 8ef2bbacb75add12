/* The cooperative algorithms on a real GPU. */
#include "tests/gpu/on_gpu.h"

#include "tests/bench/harness_runs.h"
#include "tests/kernels/coop_cases.h"

static void need_clusters(void)
{
    if (gpu->info.compute_capability < 90)
        skip();
}

TEST(small_warps_are_right_in_every_combination)
{
    coop_check_every_type(gpu, WW_GROUP_WARP);
}

TEST(small_blocks_are_right_in_every_combination)
{
    coop_check_every_type(gpu, WW_GROUP_BLOCK);
}

TEST(small_clusters_are_right_in_every_combination)
{
    need_clusters();
    coop_check_every_type(gpu, WW_GROUP_CLUSTER);
}

TEST(small_grids_are_right_in_every_combination)
{
    coop_check_every_type(gpu, WW_GROUP_GRID);
}

TEST(large_blocks_and_grids_are_right)
{
    int processors = gpu->info.processors;
    const coop_variant variants[] = {
        {WW_GROUP_WARP, WW_F32, 32, 256},
        {WW_GROUP_BLOCK, WW_F64, 2, 1024},
        {WW_GROUP_BLOCK, WW_I32, 16, 256},
        {WW_GROUP_BLOCK, WW_I64, 11, 416},
        {WW_GROUP_GRID, WW_F32, 4, 256, processors},
        {WW_GROUP_GRID, WW_F64, 1, 1024, processors},
        {WW_GROUP_GRID, WW_I64, 3, 64, 3 * processors - 1},
    };

    coop_check_variants(gpu, variants, WW_COUNT(variants));
}

TEST(large_clusters_are_right)
{
    const coop_variant variants[] = {
        {WW_GROUP_CLUSTER, WW_F32, 4, 256, 4},
        {WW_GROUP_CLUSTER, WW_I64, 2, 1024, 8},
        {WW_GROUP_CLUSTER, WW_F64, 5, 96, 7},
    };

    need_clusters();
    coop_check_variants(gpu, variants, WW_COUNT(variants));
}

TEST(a_plan_runs_every_operation_on_every_group)
{
    for (int group = 0; group < WW_GROUP_COUNT; group++) {
        int last = ww_coop_ranks(gpu, group) - 1;

        if (group == WW_GROUP_CLUSTER && gpu->info.compute_capability < 90)
            continue;
        for (int operation = 0; operation < WW_COOP_OPERATION_COUNT; operation++)
            coop_check_plan(gpu, (ww_coop_args){{operation, WW_I32, 2}, group},
                            (ww_result_policy){WW_RETURNED_TO, last});
    }
}

TEST(the_quick_suites_are_right_under_every_policy_and_the_peer)
{
    RUN(0, "warpwatch-bench", BRIEFLY, "--quick", "-d", "0", "-b", "coop_reduce", "-b",
        "coop_any_of", "-b", "coop_scan", "-b", "coop_sort");
    assert_string_equal(
        recorded("SELECT count(*) FROM results WHERE policy != 'cub' AND status = 'ok'"), "20");
}

/* Last, since the failed assertion spoils the context. */
TEST(a_rank_outside_the_group_ends_the_kernel)
{
    static const char source[] = "#include <warpwatch/cooperative.cuh>\n"
                                 "extern \"C\" __global__ void k(int rank) {\n"
                                 "    ww::warp_group<> warp;\n"
                                 "    int items[] = {1}, sum;\n"
                                 "    ww::reduce(warp, ww::returned_to(rank), items, sum);\n"
                                 "}\n";
    ww_err err;
    const ww_kernel *kernel = ww_device_kernel(gpu, source, "k", &err);

    assert_ok(!kernel || ww_device_launch(gpu, kernel,
                                          &(ww_launch){{1}, {32}, (void *[]){&(int){32}}}, &err),
              &err);
    assert_int_equal(ww_device_synchronize(gpu, &err), -1);
    assert_contains(err.message, "assert");
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(small_warps_are_right_in_every_combination),
        cmocka_unit_test(small_blocks_are_right_in_every_combination),
        cmocka_unit_test(small_clusters_are_right_in_every_combination),
        cmocka_unit_test(small_grids_are_right_in_every_combination),
        cmocka_unit_test(large_blocks_and_grids_are_right),
        cmocka_unit_test(large_clusters_are_right),
        cmocka_unit_test(a_plan_runs_every_operation_on_every_group),
        SANDBOXED(the_quick_suites_are_right_under_every_policy_and_the_peer),
        cmocka_unit_test(a_rank_outside_the_group_ends_the_kernel),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
