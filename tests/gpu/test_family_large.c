/* The same algorithms on more than 2^32 items. The input repeats, and so must the output. */
#include "tests/gpu/on_gpu.h"

#include "tests/kernels/family_cases.h"

enum {
    REPEATS = 265,
    SCRATCH_BYTES = 64 << 20,
    SUM_PERIOD = 251 * 256, /* after which the pattern's sum, as a byte, starts again */
};

static const uint64_t items = (uint64_t)REPEATS * PATTERN_BYTES;

/* The pattern, and zeroed memory of its size. */
typedef struct {
    uint8_t *pattern, *zeros, *output, *second_output;
    uint64_t *count;
    void *scratch;
    ww_algorithm wanted;
} arrays;

static void with_each_algorithm(void (*check)(const arrays *))
{
    arrays a = {allocate_pattern(REPEATS),         allocate_or_skip(items),
                allocate_or_skip(items),           allocate_or_skip(items),
                allocate_or_skip(sizeof *a.count), allocate_or_skip(SCRATCH_BYTES)};
    void *const all[] = {a.pattern, a.zeros, a.output, a.second_output, a.count, a.scratch};
    ww_err err;

    for (; a.wanted <= WW_LOOKAHEAD && can_run(&scan_subject, gpu, a.wanted); a.wanted++) {
        assert_ok(ww_device_fill(gpu, a.zeros, 0, items, &err) ||
                      ww_device_fill(gpu, a.output, 0xff, items, &err) ||
                      ww_device_fill(gpu, a.second_output, 0xff, items, &err),
                  &err);
        check(&a);
    }
    for (size_t i = 0; i < WW_COUNT(all); i++)
        ww_device_free(gpu, all[i]);
}

#define CALL(name, ...)                                                                            \
    do {                                                                                           \
        variant shipped = shipped_variant(&name##_subject, gpu, WW_U8, a->wanted, items);          \
        ww_##name##_args args = {__VA_ARGS__, .scratch = a->scratch, SCRATCH_BYTES};               \
        ww_err failure;                                                                            \
                                                                                                   \
        assert_ok(ww_##name(gpu, &args, &shipped.policy.tile, &failure), &failure);                \
    } while (0)

static void assert_holds(const void *on_gpu, const void *right, size_t bytes)
{
    static char found[SUM_PERIOD];
    ww_err err;

    assert_ok(ww_device_download(gpu, found, on_gpu, bytes, &err), &err);
    assert_memory_equal(found, right, bytes);
}

static void assert_sums_of_pattern(const uint8_t *output)
{
    static uint8_t sums[SUM_PERIOD];

    for (int i = 1; i < SUM_PERIOD; i++)
        sums[i] = (uint8_t)(sums[i - 1] + i % 251);
    assert_holds(output, sums, SUM_PERIOD);
    assert_same_on_gpu(output + SUM_PERIOD, output, 0, items - SUM_PERIOD);
}

static void check_scans(const arrays *a)
{
    CALL(scan, WW_U8, .items = items, a->pattern, a->output);
    assert_sums_of_pattern(a->output);
    CALL(scan_by_key, WW_U8, WW_U8, .items = items, a->zeros, a->pattern, a->second_output);
    assert_sums_of_pattern(a->second_output);
    CALL(scan_by_key, WW_U8, WW_U8, .items = items, a->pattern, a->pattern, a->output);
    assert_same_on_gpu(a->output, a->pattern, 0, items);
}

/* Only the pattern's zeros are rejected, and then all but those. */
static void check_selections(const arrays *a)
{
    uint64_t each = items / 251, most = items - each;

    CALL(select, WW_U8, WW_SELECT_FLAGGED, true, items, {0}, a->pattern, a->pattern, a->output,
         a->count);
    assert_holds(a->count, &most, sizeof most);
    assert_same_on_gpu(a->output, a->pattern + 1, 0, 250);
    assert_same_on_gpu(a->output + 250, a->output, 0, most - 250);
    assert_same_on_gpu(a->output + most, NULL, 0, each);

    CALL(select, WW_U8, WW_SELECT_IF, true, items, {WW_EQUAL}, a->pattern, NULL, a->output,
         a->count);
    assert_holds(a->count, &each, sizeof each);
    assert_same_on_gpu(a->output, NULL, 0, each);
    assert_holds(a->output + items - 3, (uint8_t[]){3, 2, 1}, 3);
    assert_same_on_gpu(a->output + each + 250, a->output + each, 0, most - 250);
}

static void check_runs(const arrays *a)
{
    ww_err err;

    CALL(reduce_by_key, WW_U8, WW_U8, WW_SUM, items, a->pattern, a->pattern, a->output,
         a->second_output, a->count);
    assert_holds(a->count, &items, sizeof items);
    assert_same_on_gpu(a->output, a->pattern, 0, items);
    assert_same_on_gpu(a->second_output, a->pattern, 0, items);

    assert_ok(ww_device_fill(gpu, a->zeros + items - 10, 7, 1, &err), &err);
    CALL(non_trivial_runs, WW_U8, WW_U64, items, a->zeros, a->output, a->second_output, a->count);
    assert_holds(a->count, &(uint64_t){2}, sizeof *a->count);
    assert_holds(a->output, (uint64_t[]){0, items - 9}, 16);
    assert_holds(a->second_output, (uint64_t[]){items - 10, 9}, 16);
}

TEST(scans_go_on_past_2_to_the_32_items)
{
    with_each_algorithm(check_scans);
}

TEST(more_than_2_to_the_32_items_can_be_selected_or_rejected)
{
    assert_true(items - items / 251 > 1ULL << 32);
    with_each_algorithm(check_selections);
}

TEST(counts_offsets_and_lengths_of_runs_can_pass_2_to_the_32)
{
    with_each_algorithm(check_runs);
}

int main(int argc, char **argv)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(scans_go_on_past_2_to_the_32_items),
        cmocka_unit_test(more_than_2_to_the_32_items_can_be_selected_or_rejected),
        cmocka_unit_test(counts_offsets_and_lengths_of_runs_can_pass_2_to_the_32),
    };

    return can_test_on_a_gpu(argc, argv) ? cmocka_run_group_tests(tests, open_gpu, close_gpu)
                                         : EXIT_SKIPPED;
}
