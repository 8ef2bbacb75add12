/* The finals that both tuners share, on made-up rounds. */
#include "tests/support/test.h"

#include <math.h>

#include "core/base/alloc.h"
#include "core/base/random.h"
#include "core/tune/finals.h"

enum {
    STATES = 2,
    ROUNDS = 6,
};

typedef struct {
    double differences[STATES], noise;
    int rounds;
} staged;

/* The present candidate has no fields, as a user's baseline has none. */
static const ww_search search = {.states = STATES, .at = &(ww_candidate){0}, .count = 1};

static ww_final stage(const staged *finalists, size_t count, ww_random *random)
{
    ww_final final = ww_final_start(&(ww_finalists){{1, 2, 3, 4}, count});

    for (size_t i = 0; i < final.count; i++) {
        staged own = i ? finalists[i - 1] : (staged){.rounds = ROUNDS};

        for (int round = 0; round < own.rounds; round++)
            for (int state = 0; state < STATES; state++)
                *WW_PUSH(&final.at[i].log_ns) = 0.1 * round + state + own.differences[state] +
                                                own.noise * (ww_random_fraction(random) - 0.5);
    }
    return final;
}

TEST(only_a_sure_gain_that_costs_no_state_wins)
{
    const staged finalists[] = {{{-0.5, 0.03}, 0.001, ROUNDS},
                                {{-0.005, -0.005}, 0.001, ROUNDS},
                                {{-0.08, -0.02}, 0.001, ROUNDS},
                                {{-0.9, -0.9}, 0.001, WW_LEAST_FINAL_ROUNDS - 1}};
    ww_final final = stage(finalists, WW_COUNT(finalists), &(ww_random){1});
    const ww_entrant *winner = ww_final_judge(&search, &final);

    assert_int_equal(final.at[1].verdict, WW_FINAL_LOSES_A_STATE);
    assert_int_equal(final.at[2].verdict, WW_FINAL_NO_GAIN);
    assert_int_equal(final.at[4].verdict, WW_FINAL_UNMEASURED);
    assert_int_equal(winner->candidate, 3);
    assert_int_equal(winner->worst_state, 1);
    assert_true(fabs(winner->mean + 0.05) < 0.001 && winner->margin > 0 && winner->margin < 0.001);
    ww_final_free(&final);
}

/* Each of the four has a chance of 1%. */
TEST(noise_alone_seldom_wins)
{
    const staged same = {{0}, 0.2, ROUNDS}, finalists[] = {same, same, same, same};
    ww_random random = {1};
    int wins = 0;

    for (int i = 0; i < 1000; i++) {
        ww_final final = stage(finalists, WW_COUNT(finalists), &random);

        wins += ww_final_judge(&search, &final)->candidate != WW_PRESENT;
        ww_final_free(&final);
    }
    assert_in_range(wins, 1, 60);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(only_a_sure_gain_that_costs_no_state_wins),
        cmocka_unit_test(noise_alone_seldom_wins),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
