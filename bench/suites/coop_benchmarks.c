/* The cooperative suites: what each result policy costs, for one group that repeats one task. */
#include "coop_suite.h"
#include "suites.h"

/* clang-format off */
#define RESULT(name) #name, "result=" #name, WW_ROLE_ALTERNATIVE
#define PEER(name) #name, NULL, WW_ROLE_PEER, WW_ON_GPU, coop_prepare_##name, coop_launch, coop_release
/* clang-format on */

static const ww_bench_policy value_policies[] = {
    {RESULT(broadcasted)},
    {RESULT(returned_to)},
    {RESULT(distributed), .on_request = true}, /* so that asking for it gets the reason */
    {PEER(cub)},
    {0},
};

static const ww_bench_policy scan_policies[] = {
    {RESULT(broadcasted)}, {RESULT(returned_to)}, {RESULT(distributed)}, {PEER(cub)}, {0},
};

static const ww_bench_policy sort_policies[] = {
    {RESULT(broadcasted)},
    {RESULT(returned_to)},
    {RESULT(distributed)},
    {PEER(cub)},
    {PEER(cub_radix), .on_request = true},
    {0},
};

#define DEFINE_SUITE(suite, operation, rows, what)                                                 \
    static int set_up_##suite(ww_state *state, void *data, ww_err *err)                            \
    {                                                                                              \
        return coop_set_up(state, data, operation, err);                                           \
    }                                                                                              \
                                                                                                   \
    const ww_benchmark suite##_benchmark = {                                                       \
        .name = #suite,                                                                            \
        .description = "the time for a group to " what,                                            \
        .axes = coop_axes,                                                                         \
        .policies = (rows),                                                                        \
        .policy_type = &ww_result_policy_type,                                                     \
        .data_size = sizeof(coop_problem),                                                         \
        .policy_data_size = sizeof(coop_trial),                                                    \
        .set_up = set_up_##suite,                                                                  \
        .prepare = coop_prepare,                                                                   \
        .launch = coop_launch,                                                                     \
        .check = coop_check,                                                                       \
        .launch_ns = coop_launch_ns,                                                               \
        .release = coop_release,                                                                   \
    };

DEFINE_SUITE(coop_reduce, WW_COOP_SUM, value_policies, "sum its items")
DEFINE_SUITE(coop_any_of, WW_COOP_ANY_OF, value_policies, "learn whether any item is not zero")
DEFINE_SUITE(coop_scan, WW_COOP_INCLUSIVE_SCAN, scan_policies,
             "form the inclusive sums of its items")
DEFINE_SUITE(coop_sort, WW_COOP_SORT, sort_policies, "sort its items")
