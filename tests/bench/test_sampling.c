/* Stopping and throttling, on made-up times and clocks. */
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>

#include "bench/common/tables.h"
#include "bench/sweep/tally.h"
#include "bench/worker/round.h"
#include "core/base/random.h"

/* Times on a 32 ns tick, from 10 µs up to `levels` ticks more. 0 if it never stops. */
static size_t samples_until_stop(ww_method method, uint64_t levels)
{
    ww_stopping stopping = {0};
    ww_random random = {1};

    while (stopping.ns.count < 20000 && !ww_stopping_reason(&stopping, &method))
        ww_stopping_add(&stopping, &method,
                        10000.0 + 32.0 * (double)ww_random_below(&random, levels));
    size_t count = ww_stopping_reason(&stopping, &method) ? stopping.ns.count : 0;
    ww_stopping_free(&stopping);
    return count;
}

TEST(sample_count_stops_at_the_larger_of_its_two_numbers)
{
    assert_int_equal(
        samples_until_stop((ww_method){WW_STOP_SAMPLE_COUNT, 10, .target_samples = 30}, 9), 30);
    assert_int_equal(
        samples_until_stop((ww_method){WW_STOP_SAMPLE_COUNT, 10, .target_samples = 3}, 9), 10);
}

TEST(stdrel_waits_for_its_time_and_then_for_low_or_settled_noise)
{
    ww_method method = {WW_STOP_STDREL, 10, .max_noise_percent = 0.5};

    assert_int_equal(samples_until_stop(method, 2), 10);
    assert_in_range(samples_until_stop(method, 100), 64, 500);
    method.min_time_s = 0.01;
    assert_in_range(samples_until_stop(method, 2), 995, 1000);
}

TEST(entropy_needs_more_samples_for_a_wider_distribution)
{
    ww_method method = {WW_STOP_ENTROPY, 10, .max_angle_degrees = 0.048, .min_r2 = 0.36};
    size_t narrow = samples_until_stop(method, 8), wide = samples_until_stop(method, 1000);

    assert_int_equal(samples_until_stop(method, 1), 10);
    assert_in_range(narrow, 11, 1000);
    assert_in_range(wide, narrow + 200, 20000);
}

/* A card whose clock follows a script, one reading for each turn. It is slow while that is low. */
static const ww_clock_reading *script;

/* How many gated samples are still to outlast their gate. */
static int blocked_samples;
static bool is_gated;

static int start_scripted_timer(ww_device *device, ww_timer_mode mode, ww_err *err)
{
    (void)device, (void)err;
    is_gated = mode.gate_s > 0;
    return 0;
}

static int read_scripted_time(ww_device *device, double *ns, ww_err *err)
{
    (void)device, (void)err;
    *ns = 2e6 / script->sm_mhz + (is_gated ? 0 : 5000);
    if (is_gated && blocked_samples) {
        blocked_samples--;
        *ns = NAN;
    }
    return 0;
}

static ww_clock_reading read_scripted_clock(ww_device *device)
{
    (void)device;
    return script[1].sm_mhz ? *script++ : *script;
}

static int do_nothing(ww_state *state, void *data, ww_err *err)
{
    (void)state, (void)data, (void)err;
    return 0;
}

static void record_event(void *tally, json_t *event)
{
    if (json_object_get(event, "results"))
        ww_tally_record(tally, event);
    json_decref(event);
}

static int repeat_eight_times(ww_state *state, void *data, ww_err *err)
{
    ww_state_set_repeats(state, 8);
    return do_nothing(state, data, err);
}

static int claim_billions_of_repeats(ww_state *state, void *data, ww_err *err)
{
    ww_state_set_repeats(state, 4000000000);
    return do_nothing(state, data, err);
}

static ww_run measure_launch(ww_hook launch, const ww_clock_reading *readings, double timeout_s)
{
    const ww_benchmark benchmark = {"idle", .launch = launch};
    ww_policy_spec spec = {ww_policy_rows(&benchmark), "default"};
    ww_job job = {&benchmark, json_object(), .hot = true, .policies = {&spec, 1},
                  .method = {WW_STOP_SAMPLE_COUNT, 1, timeout_s, 16, .throttle_percent = 75,
                             .batch_size = 1}};
    ww_run run = {0};
    ww_tally tally;
    ww_err err;
    ww_device *device = ww_device_open_host(1, &err);
    ww_device_ops ops = *device->ops;

    ops.start_timer = start_scripted_timer;
    ops.read_timer = read_scripted_time;
    ops.read_clock = read_scripted_clock;
    device->ops = &ops;
    script = readings;
    ww_tally_start(&job, &device->info, &tally);
    json_t *request = ww_tally_request(&tally, &(ww_plan){&benchmark, 1}, 1);
    assert_int_equal(ww_run_round(device, &benchmark, request, &(ww_kept_states){0},
                                  (ww_listener){record_event, &tally}),
                     0);
    ww_tally_finish(&tally, &run);
    json_decref(request);
    json_decref(job.axes);
    ww_device_close(device);
    assert_int_equal(run.results.count, 1);
    return run;
}

static ww_run measure_with_clocks(const ww_clock_reading *readings, double timeout_s)
{
    return measure_launch(do_nothing, readings, timeout_s);
}

TEST(a_launch_that_repeats_its_work_records_the_time_of_one_repetition)
{
    ww_run run = measure_launch(repeat_eight_times, (ww_clock_reading[]){{2000, 2000}, {0}}, 100);

    assert_true(ww_result_summary(run.results.at).mean == 125);
    ww_run_free(&run);
}

TEST(repeats_that_take_no_time_do_not_spoil_the_run)
{
    ww_run run =
        measure_launch(claim_billions_of_repeats, (ww_clock_reading[]){{2000, 2000}, {0}}, 100);
    ww_err err;

    assert_ok(ww_result_check(run.results.at, &err), &err);
    ww_run_free(&run);
}

TEST(throttled_samples_are_set_aside_and_replaced)
{
    ww_run run =
        measure_with_clocks((ww_clock_reading[]){{1000, 2000, true}, {2000, 2000}, {0}}, 100);
    ww_summary summary = ww_result_summary(run.results.at);

    assert_true(summary.sample_count == 16 && summary.mean == 1000);
    assert_true(run.results.at->sm_clock_mhz == 2000);
    assert_in_range(run.results.at->throttled_samples, 1, 8);
    ww_run_free(&run);
}

TEST(a_clock_that_was_locked_low_is_not_throttling)
{
    ww_run run = measure_with_clocks((ww_clock_reading[]){{1000, 2000}, {0}}, 100);

    assert_true(run.results.at->sm_clock_mhz == 1000 && !run.results.at->throttled_samples);
    ww_run_free(&run);
}

TEST(a_result_with_only_throttled_samples_keeps_them_and_says_so)
{
    ww_run run = measure_with_clocks((ww_clock_reading[]){{1000, 2000, true}, {0}}, 0.001);

    assert_true(ww_result_summary(run.results.at).median == 2000);
    assert_string_equal(run.results.at->message,
                        "every sample was taken while the GPU was throttled");
    ww_run_free(&run);
}

TEST(a_launch_that_outlasts_the_gate_once_stays_gated)
{
    blocked_samples = 2; /* the first is the timer's warm-up */
    ww_run run = measure_with_clocks((ww_clock_reading[]){{2000, 2000}, {0}}, 100);
    ww_summary summary = ww_result_summary(run.results.at);

    assert_true(summary.sample_count == 16 && summary.mean == 1000);
    assert_null(run.results.at->message);
    ww_run_free(&run);
}

TEST(a_launch_that_waits_for_the_gpu_is_timed_without_the_gate_and_says_so)
{
    blocked_samples = 100;
    ww_run run = measure_with_clocks((ww_clock_reading[]){{2000, 2000}, {0}}, 100);
    int gates_outlasted = 100 - blocked_samples;

    blocked_samples = 0;
    assert_int_equal(gates_outlasted, 3);
    assert_true(ww_result_summary(run.results.at).mean == 6000);
    assert_contains(run.results.at->message, "it waits for the GPU");
    ww_run_free(&run);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(sample_count_stops_at_the_larger_of_its_two_numbers),
        cmocka_unit_test(stdrel_waits_for_its_time_and_then_for_low_or_settled_noise),
        cmocka_unit_test(entropy_needs_more_samples_for_a_wider_distribution),
        cmocka_unit_test(a_launch_that_repeats_its_work_records_the_time_of_one_repetition),
        cmocka_unit_test(repeats_that_take_no_time_do_not_spoil_the_run),
        cmocka_unit_test(throttled_samples_are_set_aside_and_replaced),
        cmocka_unit_test(a_clock_that_was_locked_low_is_not_throttling),
        cmocka_unit_test(a_result_with_only_throttled_samples_keeps_them_and_says_so),
        cmocka_unit_test(a_launch_that_outlasts_the_gate_once_stays_gated),
        cmocka_unit_test(a_launch_that_waits_for_the_gpu_is_timed_without_the_gate_and_says_so),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
