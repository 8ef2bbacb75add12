/* The tuner's search on a made-up GPU, and the layout of the files that it writes. */
#include "tests/support/test.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include <warpwatch/rle_encode.h>

#include "bench/tune/layout.h"
#include "bench/tune/rows.h"
#include "core/base/embed.h"
#include "core/tune/moves.h"
#include "kernels/runtime/policy/policy.h"

enum {
    BATCH = 24,
    TRIES = 20 * BATCH,
    SEEDS = 20,
};

static const ww_device_info gpu = {
    .is_gpu = true, .compute_capability = 90, .shared_bytes = 227 << 10};

static double away(double value, double best)
{
    return pow(log2(value / best), 2);
}

/* The logarithm of a time, 0 at best. As on a real GPU, the tile's size matters most, only some
 * numbers of items avoid bank conflicts, and the better algorithm is the harder one to get right.
 */
static double cost(const ww_rle_encode_policy *policy)
{
    const ww_lookback_policy *back = &policy->lookback;
    const ww_lookahead_policy *ahead = &policy->lookahead;

    if (policy->algorithm == WW_LOOKBACK)
        return 0.12 + 0.3 * log1p(away(back->threads_per_block * back->items_per_thread, 8192)) +
               0.2 * (back->load_algorithm != WW_LOAD_WARP_TRANSPOSE) +
               0.1 * (back->items_per_thread % 8 != 4) + back->lookback_delay.ns / 1e5;
    return 0.4 * log1p(away((ahead->threads_per_block - 32) * ahead->items_per_thread, 10240)) +
           0.03 * away(ahead->threads_per_block, 544) + 0.1 * (ahead->items_per_thread % 8 != 4) +
           0.1 * away(ahead->tiles_ahead, 2) + 0.1 * (ahead->stages - ahead->tiles_ahead < 2) +
           0.04 * (ahead->blocks_per_sm - 1) + ahead->poll_ns / 1e5;
}

static ww_search start_poorly(uint64_t seed)
{
    ww_search search = {{&ww_rle_encode_policy_type, &gpu, WW_I32, 1 << 24}, 1, 3, seed};

    ww_search_add(&search, &(ww_rle_encode_policy){WW_LOOKBACK, .lookback = {64, 2}}, -1);
    ww_search_add(&search,
                  &(ww_rle_encode_policy){WW_LOOKAHEAD, .lookahead = {96, 2, 2, 1, 3, 2000}}, -1);
    return search;
}

static void score_new(ww_search *search)
{
    for (size_t i = 0; i < search->count; i++)
        search->at[i].score = cost(search->at[i].policy);
}

static double best_of(ww_search *search)
{
    size_t best = 0;

    score_new(search);
    ww_search_rank(search, &best, 1);
    double score = search->at[best].score;
    ww_search_free(search);
    return score;
}

static ww_search searched(uint64_t seed)
{
    ww_search search = start_poorly(seed);

    while (search.count < TRIES) {
        score_new(&search);
        ww_search_propose(&search, BATCH);
    }
    return search;
}

/* Only variants that can run count as tries. */
static ww_search drawn_at_random(uint64_t seed)
{
    ww_search search = start_poorly(seed);
    ww_random random = {seed};

    while (search.count < TRIES + 2) {
        ww_rle_encode_policy policy = {(ww_algorithm)(search.count % 2)};
        const ww_policy_block *block = &ww_rle_encode_policy_type.blocks[policy.algorithm];

        for (const ww_policy_field *field = block->fields; field->key; field++)
            *(int *)((char *)&policy + block->offset + field->offset) =
                ww_any_value(field, &random);
        if (ww_search_allows(&search, &policy))
            ww_search_add(&search, &policy, -1);
    }
    return search;
}

TEST(it_does_better_than_as_many_random_tries)
{
    int wins = 0, near_the_best = 0;

    for (uint64_t seed = 0; seed < SEEDS; seed++) {
        ww_search ours = searched(seed), random = drawn_at_random(seed);
        double found = best_of(&ours), drawn = best_of(&random);

        wins += found < drawn;
        near_the_best += found < 0.03;
    }
    assert_in_range(wins, SEEDS - 2, SEEDS);
    assert_in_range(near_the_best, SEEDS / 2, SEEDS);
}

TEST(a_seed_gives_one_search_of_distinct_variants_that_may_fit)
{
    ww_search one = searched(1), again = searched(1), other = searched(2);
    size_t same_as_other = 0;

    for (size_t i = 0; i < one.count; i++) {
        const ww_rle_encode_policy *policy = one.at[i].policy;

        assert_true(ww_policy_equal(one.problem.policy_type, policy, again.at[i].policy));
        assert_int_equal(ww_search_add(&one, policy, -1), i);
        if (policy->algorithm == WW_LOOKAHEAD)
            assert_true((policy->lookahead.threads_per_block - 32) *
                            policy->lookahead.items_per_thread * 4 * policy->lookahead.stages <
                        227 << 10);
        same_as_other += ww_policy_equal(one.problem.policy_type, policy, other.at[i].policy);
    }
    assert_in_range(same_as_other, 2, 10);
    ww_search_free(&one);
    ww_search_free(&again);
    ww_search_free(&other);
}

TEST(moves_stay_in_any_range_and_on_its_step)
{
    static const ww_policy_field fields[] = {{"a", 0, -100, 100, 8},
                                             {"b", 0, 0, INT32_MAX},
                                             {"c", 0, 5, 5},
                                             {"d", 0, 33, 1000, 32},
                                             {"e", 0, INT32_MIN, -3}};
    ww_random random = {1};

    for (const ww_policy_field *field = fields; field < fields + WW_COUNT(fields); field++) {
        int value = ww_any_value(field, &random);

        for (int i = 0; i < 3000; i++) {
            assert_true(value >= field->min && value <= field->max &&
                        (!field->step || value % field->step == 0));
            value = i % 3 ? ww_nearby_value(field, value, &random)
                          : ww_scaled_value(field, value, 3, &random);
        }
    }
}

TEST(a_new_winner_replaces_only_the_row_of_its_own_algorithm)
{
    static const ww_device_info card = {true, "X", .compute_capability = 90};
    const ww_rle_encode_policy winners[] = {{WW_LOOKBACK, .lookback = {64, 2}},
                                            {WW_LOOKAHEAD, .lookahead = {96, 2, 2, 1, 1}},
                                            {WW_LOOKAHEAD, .lookahead = {96, 7, 2, 1, 1}}};
    ww_tune_class tuned = {NULL, true, 5, 9,
                           .search = {{&ww_rle_encode_policy_type, &card, WW_I32, 7}}};
    ww_err err;
    json_t *document = ww_rows_read("", &ww_rle_encode_policy_type, &err);
    int first = 0, second = 0;

    for (size_t i = 0; i < WW_COUNT(winners); i++) {
        tuned.winner = ww_search_add(&tuned.search, &winners[i], -1);
        assert_ok(ww_rows_update(document, &tuned, &err), &err);
    }
    assert_int_equal(json_unpack(document, "{s[{s{s{si}}}, {s{s{si}}}!]}", "tunings", "policy",
                                 "lookahead", "items_per_thread", &first, "policy", "lookback",
                                 "items_per_thread", &second),
                     0);
    assert_true(first == 7 && second == 2);
    ww_search_free(&tuned.search);
    json_decref(document);
}

/* So tuning one in place changes only the rows that got better. */
TEST(the_shipped_files_are_in_the_layout_that_it_writes)
{
    extern const ww_embedded ww_tuning_files[];

    for (const ww_embedded *file = ww_tuning_files; file->name; file++) {
        json_t *document = json_loads(file->data, 0, NULL);
        ww_buf text = {0};

        ww_rows_print(document, &text);
        assert_string_equal(text.data, file->data);
        ww_buf_free(&text);
        json_decref(document);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_does_better_than_as_many_random_tries),
        cmocka_unit_test(a_seed_gives_one_search_of_distinct_variants_that_may_fit),
        cmocka_unit_test(moves_stay_in_any_range_and_on_its_step),
        cmocka_unit_test(a_new_winner_replaces_only_the_row_of_its_own_algorithm),
        cmocka_unit_test(the_shipped_files_are_in_the_layout_that_it_writes),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
