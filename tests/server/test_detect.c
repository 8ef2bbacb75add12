#include "server/judge/detect/detect.h"

#include <math.h>
#include <stdlib.h>

#include "tests/support/nights.h"
#include "tests/support/test.h"

enum {
    MOST_POINTS = 80,
    SEEDS = 20, /* each claim must hold for all of them */
};

typedef struct {
    ww_point at[MOST_POINTS];
    size_t count;
    double noise;
    ww_sensitivity sensitivity;
    ww_random random;
    ww_step steps[MOST_POINTS];
} series;

#define FOR_EACH_SEED(name, deviation)                                                             \
    for (series name = {.noise = (deviation), .sensitivity = {0.01, 64}}; next_seed(&(name));)

static bool next_seed(series *s)
{
    static uint64_t seed;

    s->count = 0;
    s->random.state = seed = seed % (SEEDS + 1) + 1;
    return seed <= SEEDS;
}

/* Adds commits at a level, and returns the last point. */
static ww_point *add(series *s, size_t commits, double us)
{
    while (commits--) {
        size_t commit = s->count ? s->at[s->count - 1].commit + 1 : 0;
        double level = log(us) + s->noise * normal_noise(&s->random);

        s->at[s->count++] = (ww_point){commit, level, 2 * s->noise, NAN, NAN};
    }
    return &s->at[s->count - 1];
}

static size_t find(series *s)
{
    ww_steps found = ww_find_steps(s->at, s->count, &s->sensitivity);

    for (size_t i = 0; i < found.count; i++)
        s->steps[i] = found.at[i];
    free(found.at);
    return found.count;
}

static bool confirms(series *s)
{
    size_t count = find(s);

    return count && s->steps[count - 1].confirmed;
}

static void assert_step(const ww_step *step, size_t first, double change, bool confirmed)
{
    assert_int_equal(step->first, first);
    assert_int_equal(step->previous, first - 1);
    assert_float_equal(expm1(step->after - step->before), change, 0.01);
    assert_int_equal(step->confirmed, confirmed);
}

TEST(blames_the_first_slow_commit_and_the_first_fast_one)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 15, 100);
        add(&s, 10, 104);
        add(&s, 10, 90);
        assert_int_equal(find(&s), 2);
        assert_step(&s.steps[0], 15, 0.04, true);
        assert_step(&s.steps[1], 25, 90.0 / 104 - 1, true);
    }
}

TEST(a_lone_spike_is_provisional_and_then_leaves_nothing_behind)
{
    FOR_EACH_SEED (s, 0.005) {
        s.sensitivity.series_count = 2048;
        add(&s, 20, 100);
        add(&s, 1, 108);
        assert_int_equal(find(&s), 1);
        assert_false(s.steps[0].confirmed);
        add(&s, 1, 100);
        assert_int_equal(find(&s), 0);
        add(&s, 1, 300);
        add(&s, 5, 100);
        assert_int_equal(find(&s), 0);
    }
}

TEST(one_slow_commit_with_a_policy_of_its_own_is_no_spike)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        add(&s, 1, 130)->code = WW_CODE_CHANGED;
        add(&s, 1, 100)->code = WW_CODE_CHANGED;
        add(&s, 5, 100);
        assert_int_equal(find(&s), 2);
        assert_int_equal(s.steps[0].first, 20);
    }
}

TEST(three_slow_commits_and_a_revert_are_a_step_that_is_undone)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 15, 100);
        add(&s, 3, 105);
        add(&s, 4, 100);
        assert_int_equal(find(&s), 2);
        assert_step(&s.steps[0], 15, 0.05, true);
        assert_true(ww_step_is_undone(&s.steps[0], s.steps[1].after, 0.01));
        assert_false(ww_step_is_undone(&s.steps[0], log(102), 0.01));
    }
}

TEST(a_large_old_step_does_not_hide_a_small_later_one)
{
    FOR_EACH_SEED (s, 0.002) {
        add(&s, 15, 100);
        add(&s, 15, 300);
        add(&s, 8, 306);
        assert_int_equal(find(&s), 2);
        assert_step(&s.steps[1], 30, 0.02, true);
    }
}

TEST(twenty_commits_of_half_a_percent_are_one_drift_with_its_range)
{
    const double noises[] = {0, 0.001, 0.003};

    for (size_t n = 0; n < WW_COUNT(noises); n++) {
        FOR_EACH_SEED (s, noises[n]) {
            add(&s, 15, 100);
            for (int i = 1; i <= 20; i++)
                add(&s, 1, 100 * pow(1.005, i));
            add(&s, n * 5, 100 * pow(1.005, 20));
            assert_int_equal(find(&s), 1);
            assert_in_range(s.steps[0].previous, 12, 16);
            assert_in_range(s.steps[0].first, 32, 36);
            assert_float_equal(expm1(s.steps[0].after - s.steps[0].before), 0.105, 0.01);
            assert_true(s.steps[0].confirmed);
        }
    }
}

TEST(identical_values_and_then_a_hundredth_of_a_percent_raise_nothing)
{
    FOR_EACH_SEED (s, 0) {
        add(&s, 20, 100);
        for (int later = 0; later < 10; later++) {
            add(&s, 1, 100.01);
            assert_int_equal(find(&s), 0);
        }
    }
}

TEST(the_floor_decides_whether_a_small_clear_step_is_reported)
{
    FOR_EACH_SEED (s, 0.0003) {
        add(&s, 30, 100);
        add(&s, 10, 100.6);
        s.sensitivity.floor = 0.01;
        assert_int_equal(find(&s), 0);
        s.sensitivity.floor = 0.004;
        assert_int_equal(find(&s), 1);
    }
}

TEST(a_high_floor_costs_no_certainty_about_what_exceeds_it)
{
    FOR_EACH_SEED (s, 0.002) {
        s.sensitivity.floor = 0.2;
        add(&s, 20, 100);
        add(&s, 1, 122);
        assert_true(find(&s) == 1 && s.steps[0].confirmed);
    }
}

TEST(of_two_commits_a_clear_slowdown_is_confirmed_and_the_same_code_is_not_flagged)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 2, 100);
        assert_int_equal(find(&s), 0);
        s.count = 1;
        add(&s, 1, 120);
        assert_int_equal(find(&s), 1);
        assert_true(s.steps[0].confirmed);
    }
}

TEST(a_change_of_card_is_no_change_but_does_not_hide_a_large_one)
{
    FOR_EACH_SEED (s, 0.001) {
        add(&s, 20, 100);
        for (int i = 0; i < 10; i++) {
            add(&s, 1, 102.5)->card = 1;
            assert_int_equal(find(&s), 0);
        }
        add(&s, 1, 115)->card = 2;
        assert_int_equal(find(&s), 1);
    }
}

TEST(cards_that_take_turns_show_a_step_smaller_than_their_offset)
{
    FOR_EACH_SEED (s, 0.001) {
        for (int i = 0; i < 40; i++) {
            int card = (int)ww_random_below(&s.random, 2);

            add(&s, 1, (i < 30 ? 100 : 102) * (card ? 1.025 : 1))->card = card;
            assert_true(i >= 30 || find(&s) == 0);
        }
        assert_int_equal(find(&s), 1);
        assert_step(&s.steps[0], 30, 0.02, true);
    }
}

TEST(a_rerun_confirms_an_alarm_or_clears_it)
{
    FOR_EACH_SEED (s, 0.003) {
        s.sensitivity.series_count = 512;
        add(&s, 25, 100);
        add(&s, 1, 104.5);
        assert_int_equal(find(&s), 1);
        assert_false(s.steps[0].confirmed);
        add(&s, 1, 104.5)->commit--;
        assert_int_equal(find(&s), 1);
        assert_step(&s.steps[0], 25, 0.045, true);
        s.count--;
        add(&s, 1, 100)->commit--;
        assert_int_equal(find(&s), 0);
    }
}

TEST(a_disturbed_result_is_trusted_less)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        ww_point *newest = add(&s, 1, 110);
        assert_int_equal(find(&s), 1);
        newest->spread = 0.06;
        assert_int_equal(find(&s), 0);
    }
}

TEST(samples_that_spread_more_are_no_disturbance_twice_in_a_row_or_with_new_code)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        add(&s, 1, 120)->spread = 0.4;
        assert_false(confirms(&s));
        add(&s, 1, 120)->spread = 0.4;
        assert_true(confirms(&s));
        s.count--;
        s.at[20].code = WW_CODE_CHANGED;
        assert_true(confirms(&s));
    }
}

TEST(no_disturbance_explains_a_result_whose_fastest_sample_is_far_slower)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        ww_point *newest = add(&s, 1, 195);
        newest->spread = 0.18;
        newest->fastest = log(150);
        assert_true(confirms(&s));
    }
}

/* How many runs at a level it takes to confirm it. */
static size_t runs_to_confirm(series *s, double us, ww_code_evidence code)
{
    size_t start = s->count, runs = 0;

    do
        add(s, 1, us)->code = runs++ ? WW_CODE_UNKNOWN : code;
    while (runs <= WW_LONGEST_TRIAL && !(confirms(s) && s->steps[find(s) - 1].first >= start));
    s->count = start;
    return runs;
}

static void add_excursions(series *s, int count, size_t runs, double us)
{
    while (count--) {
        add(s, 7, 100);
        add(s, runs, us);
    }
    add(s, 7, 100);
}

TEST(a_series_that_has_jumped_and_come_back_needs_more_runs_unless_its_code_changed)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        assert_int_equal(runs_to_confirm(&s, 130, WW_CODE_UNKNOWN), 1);
        add_excursions(&s, 1, 1, 130);
        assert_int_equal(runs_to_confirm(&s, 130, WW_CODE_UNKNOWN), 2);
        add_excursions(&s, 2, 3, 130);
        assert_in_range(runs_to_confirm(&s, 130, WW_CODE_UNKNOWN), 4, 8);
        assert_in_range(runs_to_confirm(&s, 130, WW_CODE_CHANGED), 1, 2);
        assert_int_equal(runs_to_confirm(&s, 300, WW_CODE_UNKNOWN), 1);
    }
}

TEST(the_same_code_needs_more_evidence_than_unknown_code)
{
    FOR_EACH_SEED (s, 0) {
        add(&s, 20, 100);
        assert_true(runs_to_confirm(&s, 102, WW_CODE_SAME) >
                    runs_to_confirm(&s, 102, WW_CODE_UNKNOWN));
    }
}

TEST(three_excursions_make_a_series_flaky)
{
    FOR_EACH_SEED (s, 0.003) {
        for (size_t excursions = 1; excursions <= 3; excursions++) {
            add_excursions(&s, 1, 2, excursions == 2 ? 80 : 120);
            ww_steps found = ww_find_steps(s.at, s.count, &s.sensitivity);
            assert_int_equal(found.flakiness.excursions, excursions);
            assert_int_equal(found.flakiness.flaky, excursions == 3);
            free(found.at);
        }
    }
}

TEST(on_an_unsteady_machine_even_a_steady_series_needs_four_runs)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        for (ww_point *point = s.at; point < s.at + s.count; point++) {
            point->jumps_in_run = 20;
            point->run_size = 60;
        }
        assert_int_equal(runs_to_confirm(&s, 200, WW_CODE_UNKNOWN), 4);
        assert_int_equal(runs_to_confirm(&s, 200, WW_CODE_CHANGED), 1);
    }
}

TEST(thirty_times_the_noise_is_learnt_within_ten_nights)
{
    int false_alarms = 0;

    FOR_EACH_SEED (s, 0.001) {
        add(&s, 45, 100);
        for (int night = 1; night <= 30; night++) {
            add(&s, 1, 100 * exp(0.03 * normal_noise(&s.random)));
            for (size_t i = night < 10 ? 0 : find(&s); i--;)
                false_alarms += s.steps[i].confirmed;
        }
    }
    assert_int_equal(false_alarms, 0);
}

TEST(a_rerun_confirms_sixteen_deviations_among_thousands_of_series)
{
    FOR_EACH_SEED (s, 0.01) {
        s.sensitivity.series_count = 4096;
        add(&s, 20, 100);
        add(&s, 1, 116);
        add(&s, 1, 116)->commit--;
        assert_true(confirms(&s));
    }
}

TEST(another_card_hides_no_more_than_cards_have_differed)
{
    FOR_EACH_SEED (s, 0.001) {
        add(&s, 20, 100);
        add(&s, 1, 103.5)->card = 1;
        assert_int_equal(find(&s), 1);
        s.at[20].level = log(102);
        s.at[20].code = WW_CODE_CHANGED;
        assert_true(confirms(&s));
        s.count = 20;
        for (int i = 0; i < 10; i++)
            add(&s, 1, 102.5)->card = 1;
        add(&s, 1, 106)->card = 2;
        assert_int_equal(find(&s), 0);
    }
}

TEST(more_series_need_more_evidence)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 30, 100);
        add(&s, 1, 108);
        s.sensitivity.series_count = 16;
        assert_true(find(&s) == 1 && s.steps[0].confirmed);
        s.sensitivity.series_count = 4096;
        assert_true(find(&s) == 1 && !s.steps[0].confirmed);
    }
}

/* tests/measure/false_alarms.c does this at full size, through the store. */
TEST(heavy_tails_confirm_nothing_in_a_large_suite)
{
    series s = {.sensitivity = {0.01, 2048}, .random = {1}};

    for (int history = 0; history < 400; history++) {
        for (s.count = 0; s.count < 40;) {
            add(&s, 1, 100 * exp(0.01 * heavy_noise(&s.random)))->spread = 0.02;
            for (size_t i = find(&s); i--;)
                assert_false(s.steps[i].confirmed);
        }
    }
}

TEST(a_branch_is_compared_with_the_level_at_which_its_base_ends)
{
    FOR_EACH_SEED (s, 0.003) {
        add(&s, 20, 100);
        add(&s, 1, 120);
        add(&s, 1, 120);
        assert_int_equal(ww_compare_ends(s.at, 21, 22, &s.sensitivity).verdict, WW_VERDICT_SAME);
        assert_int_equal(ww_compare_ends(s.at, 20, 22, &s.sensitivity).verdict,
                         WW_VERDICT_CONFIRMED);
    }
}

TEST(a_rival_leads_from_the_commit_at_which_it_passes_until_it_is_caught)
{
    FOR_EACH_SEED (s, 0.003) {
        series rival = s;

        rival.random.state += SEEDS;
        add(&s, 25, 100);
        add(&s, 5, 90);
        add(&rival, 10, 105);
        add(&rival, 20, 90);
        ww_leads leads = ww_find_leads(s.at, rival.at, s.count, &s.sensitivity);
        assert_int_equal(leads.count, 1);
        assert_true(leads.at[0].first == 10 && leads.at[0].end == 25 && leads.at[0].confirmed);
        assert_float_equal(leads.at[0].lead, log(100 / 90.0), 0.01);
        free(leads.at);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(blames_the_first_slow_commit_and_the_first_fast_one),
        cmocka_unit_test(a_lone_spike_is_provisional_and_then_leaves_nothing_behind),
        cmocka_unit_test(one_slow_commit_with_a_policy_of_its_own_is_no_spike),
        cmocka_unit_test(three_slow_commits_and_a_revert_are_a_step_that_is_undone),
        cmocka_unit_test(a_large_old_step_does_not_hide_a_small_later_one),
        cmocka_unit_test(twenty_commits_of_half_a_percent_are_one_drift_with_its_range),
        cmocka_unit_test(identical_values_and_then_a_hundredth_of_a_percent_raise_nothing),
        cmocka_unit_test(the_floor_decides_whether_a_small_clear_step_is_reported),
        cmocka_unit_test(a_high_floor_costs_no_certainty_about_what_exceeds_it),
        cmocka_unit_test(
            of_two_commits_a_clear_slowdown_is_confirmed_and_the_same_code_is_not_flagged),
        cmocka_unit_test(a_change_of_card_is_no_change_but_does_not_hide_a_large_one),
        cmocka_unit_test(cards_that_take_turns_show_a_step_smaller_than_their_offset),
        cmocka_unit_test(a_rerun_confirms_an_alarm_or_clears_it),
        cmocka_unit_test(a_disturbed_result_is_trusted_less),
        cmocka_unit_test(
            samples_that_spread_more_are_no_disturbance_twice_in_a_row_or_with_new_code),
        cmocka_unit_test(no_disturbance_explains_a_result_whose_fastest_sample_is_far_slower),
        cmocka_unit_test(
            a_series_that_has_jumped_and_come_back_needs_more_runs_unless_its_code_changed),
        cmocka_unit_test(the_same_code_needs_more_evidence_than_unknown_code),
        cmocka_unit_test(three_excursions_make_a_series_flaky),
        cmocka_unit_test(on_an_unsteady_machine_even_a_steady_series_needs_four_runs),
        cmocka_unit_test(thirty_times_the_noise_is_learnt_within_ten_nights),
        cmocka_unit_test(a_rerun_confirms_sixteen_deviations_among_thousands_of_series),
        cmocka_unit_test(another_card_hides_no_more_than_cards_have_differed),
        cmocka_unit_test(more_series_need_more_evidence),
        cmocka_unit_test(heavy_tails_confirm_nothing_in_a_large_suite),
        cmocka_unit_test(a_branch_is_compared_with_the_level_at_which_its_base_ends),
        cmocka_unit_test(a_rival_leads_from_the_commit_at_which_it_passes_until_it_is_caught),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
