/* The result policy, the reference and the team of threads. */
#include <warpwatch/team.h>

#include <math.h>
#include <stdlib.h>

#include "kernels/runtime/device/thread_pool.h"
#include "tests/kernels/coop_cases.h"

static const ww_policy_type *const type = &ww_result_policy_type;

static void assert_printed(ww_result_policy policy, const char *json)
{
    char *text = ww_policy_print(type, &policy);
    ww_result_policy read;
    ww_err err;

    assert_string_equal(text, json);
    assert_ok(ww_policy_parse(type, text, &read, &err), &err);
    assert_true(ww_policy_equal(type, &read, &policy));
    free(text);
}

TEST(only_returned_to_has_a_rank)
{
    ww_result_policy policy = {WW_RETURNED_TO};
    ww_err err;

    assert_printed((ww_result_policy){WW_BROADCASTED, -7}, "{\"result\": \"broadcasted\"}");
    assert_printed((ww_result_policy){WW_DISTRIBUTED}, "{\"result\": \"distributed\"}");
    assert_printed((ww_result_policy){WW_RETURNED_TO, 5},
                   "{\"result\": \"returned_to\", \"rank\": 5}");
    assert_false(ww_policy_equal(type, &policy, &(ww_result_policy){WW_RETURNED_TO, 5}));
    assert_false(ww_policy_equal(type, &(ww_result_policy){WW_BROADCASTED}, &policy));
    assert_int_equal(ww_policy_override(type, "rank=-1", &policy, &err), -1);
    assert_contains(err.message, "'rank' must be a whole number from 0");
    assert_int_equal(ww_policy_override(type, "result=broadcasted,rank=5", &policy, &err), -1);
    assert_contains(err.message, "'rank' does not apply");
    assert_int_equal(ww_policy_parse(type, "{\"result\": \"returned_to\"}", &policy, &err), -1);
    assert_contains(err.message, "'rank' is missing");
}

#define ASSERT_REFERENCE(operation, item_type, items, T, ...)                                      \
    assert_reference((ww_coop_task){operation, item_type, WW_COUNT(items)}, items,                 \
                     (T[]){__VA_ARGS__}, sizeof((T[]){__VA_ARGS__}))

static void assert_reference(ww_coop_task task, const void *items, const void *right, size_t bytes)
{
    uint64_t result[8];
    ww_err err;

    assert_int_equal(ww_coop_output_bytes(&task, 1, WW_BROADCASTED), bytes);
    assert_ok(ww_coop_reference(&task, 1, items, result, &err), &err);
    assert_memory_equal(result, right, bytes);
}

TEST(the_reference_wraps_integers_and_knows_their_sign)
{
    const int8_t items[] = {100, -3, 100, 0};

    ASSERT_REFERENCE(WW_COOP_SUM, WW_I8, items, int8_t, -59);
    ASSERT_REFERENCE(WW_COOP_MIN, WW_I8, items, int8_t, -3);
    ASSERT_REFERENCE(WW_COOP_MAX, WW_U8, items, uint8_t, 253);
    ASSERT_REFERENCE(WW_COOP_ANY_OF, WW_I8, items, bool, true);
    ASSERT_REFERENCE(WW_COOP_INCLUSIVE_SCAN, WW_I8, items, int8_t, 100, 97, -59, -59);
    ASSERT_REFERENCE(WW_COOP_EXCLUSIVE_SCAN, WW_I8, items, int8_t, 0, 100, 97, -59);
    ASSERT_REFERENCE(WW_COOP_SORT, WW_I8, items, int8_t, -3, 0, 100, 100);
    ASSERT_REFERENCE(WW_COOP_SORT, WW_U8, items, uint8_t, 0, 100, 100, 253);
}

TEST(the_reference_orders_zeros_and_nans)
{
    const double items[] = {NAN, 0.0, 2.5, -0.0, -NAN, -INFINITY, -1};
    const float zeros[] = {0.0F, -0.0F}, with_nan[] = {NAN, -0.0F, 0.0F};

    ASSERT_REFERENCE(WW_COOP_SORT, WW_F64, items, double, -NAN, -INFINITY, -1, -0.0, 0.0, 2.5, NAN);
    ASSERT_REFERENCE(WW_COOP_MAX, WW_F64, items, double, 2.5);
    ASSERT_REFERENCE(WW_COOP_MIN, WW_F32, zeros, float, -0.0F);
    ASSERT_REFERENCE(WW_COOP_MAX, WW_F32, with_nan, float, 0.0F);
    ASSERT_REFERENCE(WW_COOP_ANY_OF, WW_F32, zeros, bool, false);
    ASSERT_REFERENCE(WW_COOP_ANY_OF, WW_F32, with_nan, bool, true);
}

typedef struct {
    ww_team *team;
    const coop_script *script;
} team_job;

/* A call that fails leaves its output as it was, which the check finds. */
static void take_steps(void *context, int rank, int ranks)
{
    const team_job *job = context;
    const coop_shape *shape = &job->script->shape;
    size_t bytes = shape->items_per_rank * ww_type_size(shape->type);
    ww_err err;

    for (size_t i = 0; i < job->script->steps.count; i++) {
        const coop_step *step = &job->script->steps.at[i];

        ww_team_call(job->team, rank,
                     &(ww_coop_task){step->operation, shape->type, shape->items_per_rank},
                     &(ww_result_policy){step->result, step->rank}, step->items + rank * bytes,
                     coop_output(step, 0, rank, ranks), &err);
    }
}

TEST(a_team_is_right_in_every_combination)
{
    static const int sizes[] = {1, 2, 3, 8, 13};
    ww_random random = {1};
    ww_err err;
    ww_device *host = ww_device_open_host(1, &err);

    for (size_t i = 0; i < WW_COUNT(sizes); i++) {
        ww_team *team = ww_team_create(sizes[i], 9, &err);
        ww_pool *threads = ww_pool_start(sizes[i], &err);

        assert_ok(!host || !team || !threads, &err);
        for (int item_type = 0; item_type < WW_TYPE_COUNT; item_type++) {
            coop_shape shape = {item_type, 1 + (int)ww_random_below(&random, 9), sizes[i], 1};
            coop_script script = coop_script_make(host, shape, &random);

            ww_pool_run(threads, sizes[i], take_steps, &(team_job){team, &script});
            coop_script_check_and_free(&script);
        }
        ww_pool_stop(threads);
        ww_team_free(team);
    }
    ww_device_close(host);
}

TEST(a_plan_on_the_host_runs_a_team)
{
    ww_err err;
    ww_device *host = ww_device_open_host(1, &err);

    assert_ok(!host, &err);
    for (int result = WW_BROADCASTED; result <= WW_DISTRIBUTED; result++)
        coop_check_plan(host, (ww_coop_args){{WW_COOP_SORT, WW_I32, 3}, WW_GROUP_BLOCK},
                        (ww_result_policy){result, 15});
    ww_device_close(host);
}

/* One rank of four calls, so it would wait forever if it were not refused at once. */
static void assert_refused(int rank, ww_coop_task task, ww_result_policy policy, const char *reason)
{
    ww_err err;
    ww_team *team = ww_team_create(4, 2, &err);

    assert_ok(!team, &err);
    assert_int_equal(ww_team_call(team, rank, &task, &policy, NULL, NULL, &err), -1);
    assert_contains(err.message, reason);
    ww_team_free(team);
}

TEST(what_makes_no_sense_is_refused_with_the_reason)
{
    ww_coop_task sum = {WW_COOP_SUM, WW_I32, 1};
    ww_result_policy to_all = {WW_BROADCASTED}, sliced = {WW_DISTRIBUTED};
    ww_err err;

    assert_refused(0, sum, sliced, "reduce gives a single value, which has no slices");
    assert_refused(0, (ww_coop_task){WW_COOP_ANY_OF, WW_I32, 1}, sliced,
                   "any_of gives a single value");
    assert_refused(0, sum, (ww_result_policy){WW_RETURNED_TO, 4},
                   "rank 4 is outside the group, whose ranks are 0 to 3");
    assert_refused(0, sum, (ww_result_policy){WW_RETURNED_TO, -1}, "'rank' must be");
    assert_refused(0, sum, (ww_result_policy){3}, "'result' must be one of broadcasted");
    assert_refused(4, sum, to_all, "the caller's rank must be from 0 to 3, not 4");
    assert_refused(0, (ww_coop_task){WW_COOP_SORT, WW_I32, 3}, to_all, "made for 2 items");
    assert_refused(0, (ww_coop_task){WW_COOP_SORT, WW_I32, 0}, to_all, "must be at least 1");
    assert_refused(0, (ww_coop_task){WW_COOP_SORT, WW_TYPE_COUNT, 1}, to_all, "must be a ww_type");
    assert_null(ww_team_create(0, 1, &err));
    assert_contains(err.message, "1 to 4096 ranks");
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_returned_to_has_a_rank),
        cmocka_unit_test(the_reference_wraps_integers_and_knows_their_sign),
        cmocka_unit_test(the_reference_orders_zeros_and_nans),
        cmocka_unit_test(a_team_is_right_in_every_combination),
        cmocka_unit_test(a_plan_on_the_host_runs_a_team),
        cmocka_unit_test(what_makes_no_sense_is_refused_with_the_reason),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
