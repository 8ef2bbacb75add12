/* What NVRTC makes of the algorithms' policies, which needs no GPU. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "core/cuda/cubin.h"
#include "kernels/runtime/cuda/nvrtc.h"
#include "kernels/runtime/policy/tunings.h"
#include "tests/kernels/copy_cases.h"
#include "tests/kernels/family_cases.h"
#include "tests/kernels/partition_cases.h"
#include "tests/kernels/rle_cases.h"
#include "tests/shim/shim_device.h"

static const subject *const subjects[] = {&rle_subject, &partition_subject, &copy_subject};

/* Compiles for the GPU that the device stands for, with a check that the shared memory fits it. */
static int compile_only(ww_device *device, ww_kernel *kernel, ww_err *err)
{
    char *source = ww_format("%sstatic_assert(sizeof(ww_shared_type) <= %zu);\n", kernel->source,
                             device->info.shared_bytes);
    ww_buf cubin = {0};
    int rc = ww_nvrtc_compile(source, device->info.compute_capability, &cubin, err) ||
             ww_cubin_hash(&cubin, kernel->entry, &kernel->code_hash, err);

    ww_buf_free(&cubin);
    free(source);
    return rc ? -1 : 0;
}

static ww_device *open_compiler(int compute_capability)
{
    static ww_device_ops ops;
    ww_device *device = shim_open(compute_capability, 1);

    ops = *device->ops;
    ops.load = compile_only;
    device->ops = &ops;
    return device;
}

/* How many different kernels the device has compiled. */
static size_t count_kernels(const ww_device *device)
{
    ww_strings hashes = {0};
    char hash[WW_HASH_TEXT_SIZE];

    for (const ww_kernel *kernel = device->kernels; kernel; kernel = kernel->next) {
        if (kernel->status == WW_KERNEL_FAILED && kernel->error.kind == WW_ERR_UNSUPPORTED)
            skip(); /* an older NVRTC */
        assert_ok(kernel->status != WW_KERNEL_LOADED, &kernel->error);
        ww_hash_text(&kernel->code_hash, hash);
        ww_strings_add_once(&hashes, hash);
    }
    size_t count = hashes.count;
    ww_strings_free(&hashes);
    return count;
}

static bool is_for_a_model(const ww_tuning *row)
{
    return strcmp(row->device, "gpu") && strcmp(row->device, "host");
}

/* Each row that the device can get, with the first of its types. The models that rows name all have
 * compute capability 9.0. Without `every_size`, a row for small inputs must only seem to fit. */
static void compile_shipped(const subject *algorithm, ww_device *device, const ww_tunings *shipped,
                            bool every_size)
{
    struct {
        variant *at;
        size_t count;
    } variants = {0};

    for (const ww_tuning *row = shipped->at; row < shipped->at + shipped->count; row++) {
        ww_type type = algorithm->first_type + __builtin_ctz(row->types >> algorithm->first_type);

        if (row->policy_type != algorithm->policy_type)
            continue;
        if (!every_size && row->max_items != UINT64_MAX && row->policy_type->may_fit) {
            ww_problem problem = {row->policy_type, &device->info, type};

            assert_true(!ww_tuning_suits_device(row, &device->info) ||
                        row->policy_type->may_fit(row->policy, &problem));
        } else if (is_for_a_model(row) && device->info.compute_capability == 90) {
            variant *own = WW_PUSH(&variants);

            own->type = type;
            memcpy(&own->policy, row->policy, row->policy_type->size);
        } else if (ww_tuning_suits_device(row, &device->info)) {
            *WW_PUSH(&variants) = shipped_variant(algorithm, device, type,
                                                  ww_policy_algorithm(row->policy), row->max_items);
        }
    }
    compile_variants(algorithm, device, variants.at, variants.count);
    free(variants.at);
}

static void assert_every_type_has_a_tuning(const subject *algorithm, ww_device *device)
{
    for (int type = 0; type < algorithm->types; type++)
        for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++)
            if (can_run(algorithm, device, wanted))
                shipped_variant(algorithm, device, algorithm->first_type + type, wanted,
                                UINT64_MAX);
}

static void assert_tunings_compile(const subject *algorithm, int compute_capability,
                                   bool every_size)
{
    ww_err err;
    const ww_tunings *shipped = ww_shipped_tunings(&err);
    ww_device *device = open_compiler(compute_capability);

    assert_ok(!shipped, &err);
    assert_every_type_has_a_tuning(algorithm, device);
    compile_shipped(algorithm, device, shipped, every_size);
    assert_true(count_kernels(device) >= 3);
    ww_device_close(device);
}

/* 8.9 gets the same rows and code as 8.6, and 10.0 the same rows as 9.0. */
TEST(the_shipped_tunings_compile_for_every_architecture_and_fit_it)
{
    static const int architectures[] = {75, 80, 86, 90, 100, 120};

    for (size_t a = 0; a < WW_COUNT(architectures); a++)
        for (size_t s = 0; s < WW_COUNT(subjects); s++)
            assert_tunings_compile(subjects[s], architectures[a], architectures[a] != 100);
}

/* They share the code that differs by architecture with those above. So they take only the GPU with
 * the least shared memory for each group of rows. */
TEST(the_tunings_of_the_other_tile_algorithms_compile_and_fit)
{
    static const int architectures[] = {75, 90, 120};

    for (size_t a = 0; a < WW_COUNT(architectures); a++)
        for (size_t s = 0; s < FAMILY; s++)
            assert_tunings_compile(family[s], architectures[a], false);
}

TEST(the_largest_tiles_shrink_until_wide_values_fit)
{
    ww_device *device = open_compiler(90);
    size_t bytes;
    ww_err err;

    for (ww_type key = WW_I8; key <= WW_I64; key++) {
        ww_reduce_by_key_args args = {key, WW_F64, .items = 1 << 28};

        assert_ok(ww_reduce_by_key_prepare(device, &args, NULL, &bytes, &err), &err);
    }
    assert_int_equal(count_kernels(device), 4);
    ww_device_close(device);
}

/* `overrides` has spaces between them. */
static void assert_each_changes_the_code(const subject *algorithm, variant base,
                                         const char *overrides)
{
    ww_device *device = open_compiler(90);
    ww_strings each = {0};
    ww_err err;

    ww_split(overrides, ' ', &each);
    variant *variants = ww_alloc(each.count, sizeof *variants);
    for (size_t i = 0; i < each.count; i++) {
        variants[i] = base;
        assert_ok(ww_policy_override(algorithm->policy_type, each.at[i], &variants[i].policy, &err),
                  &err);
    }
    compile_variants(algorithm, device, &base, 1);
    size_t of_base = count_kernels(device);
    compile_variants(algorithm, device, variants, each.count);
    assert_true(count_kernels(device) >= of_base + each.count);
    free(variants);
    ww_strings_free(&each);
    ww_device_close(device);
}

#define EVERY_LOOKBACK_FIELD                                                                       \
    "threads_per_block=64 items_per_thread=4 load_algorithm=vectorize "                            \
    "load_algorithm=warp_transpose load_modifier=cg scan_algorithm=raking lookback_delay.ns=10 "   \
    "lookback_delay.l2_write_latency=10 lookback_delay.algorithm=no_delay"

TEST(every_field_of_a_tile_policy_changes_the_machine_code)
{
    const variant lookback = {
        WW_I32,
        .policy.tile = {WW_LOOKBACK,
                        .lookback = {128, 8, .lookback_delay = {WW_FIXED_DELAY, 350, 450}}}};
    const variant lookahead = {WW_I32,
                               .policy.tile = {WW_LOOKAHEAD, .lookahead = {160, 8, 3, 1, 1}}};
    const char *lookahead_fields = "threads_per_block=64 items_per_thread=4 stages=4 tiles_ahead=2 "
                                   "blocks_per_sm=2 poll_ns=100";

    assert_each_changes_the_code(&rle_subject, lookback,
                                 EVERY_LOOKBACK_FIELD
                                 " load_modifier=ca load_modifier=cs load_modifier=ldg"
                                 " lookback_delay.algorithm=exponential_backoff"
                                 " lookback_delay.algorithm=exponential_backoff_jitter"
                                 " lookback_delay.algorithm=exponential_backoff_jitter_window"
                                 " lookback_delay.algorithm=exponential_backon"
                                 " lookback_delay.algorithm=exponential_backon_jitter"
                                 " lookback_delay.algorithm=exponential_backon_jitter_window");
    assert_each_changes_the_code(&partition_subject, lookback, EVERY_LOOKBACK_FIELD);
    assert_each_changes_the_code(&rle_subject, lookahead, lookahead_fields);
    assert_each_changes_the_code(&partition_subject, lookahead, lookahead_fields);
}

/* Of lookahead's, blocks_per_sm and buffers_per_warp shape the launch instead. */
TEST(every_field_of_batched_copy_changes_the_machine_code)
{
    const ww_delay_policy delay = {WW_FIXED_DELAY, 350, 450};
    const variant lookback = {
        WW_U32,
        .policy.copy = {WW_LOOKBACK,
                        .lookback = {{128, 2, 2, 0, 8192, 128, 8192, delay, delay}, {256, 32}}}};
    const variant lookahead = {
        WW_U32,
        .policy.copy = {WW_LOOKAHEAD,
                        .lookahead = {128, 2, 32, 2, 1, 0, 4096, 64, 8192, 8192, {256, 32}}}};

    assert_each_changes_the_code(
        &copy_subject, lookback,
        "small_buffer.threads_per_block=64 small_buffer.buffers_per_thread=1 "
        "small_buffer.bytes_per_thread=1 small_buffer.prefer_pow2_bits=1 "
        "small_buffer.warp_level_threshold=64 small_buffer.block_level_threshold=4096 "
        "small_buffer.buffer_lookback_delay.ns=10 small_buffer.block_lookback_delay.ns=10 "
        "large_buffer.threads_per_block=64 large_buffer.bytes_per_thread=16");
    assert_each_changes_the_code(&copy_subject, lookback,
                                 "small_buffer.block_level_tile_size=4096");
    assert_each_changes_the_code(
        &copy_subject, lookahead,
        "threads_per_block=64 bytes_per_thread=1 vectors_per_thread=2 prefetch_bytes=64 "
        "group_bytes=1024 vector_threshold=32 block_level_threshold=4096 "
        "large_buffer.threads_per_block=64 large_buffer.bytes_per_thread=16");
    assert_each_changes_the_code(&copy_subject, lookahead, "block_level_tile_size=4096");
}

TEST(a_mistake_in_a_predicate_is_shown_in_its_place)
{
    ww_device *device = open_compiler(90);
    ww_three_way_partition_args args = {
        WW_I32, 1, {{WW_LESS}, {WW_CUSTOM, .expression = "x < limit"}}};
    ww_err err;

    assert_int_equal(ww_three_way_partition_prepare(device, &args, NULL, &args.scratch_bytes, &err),
                     -1);
    assert_contains(err.message, "predicates[1](1): error: identifier \"limit\" is undefined");
    args.predicates[1].expression = "x % bound == 0 // a comment";
    assert_ok(ww_three_way_partition_prepare(device, &args, NULL, &args.scratch_bytes, &err), &err);
    ww_device_close(device);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_shipped_tunings_compile_for_every_architecture_and_fit_it),
        cmocka_unit_test(the_tunings_of_the_other_tile_algorithms_compile_and_fit),
        cmocka_unit_test(the_largest_tiles_shrink_until_wide_values_fit),
        cmocka_unit_test(every_field_of_a_tile_policy_changes_the_machine_code),
        cmocka_unit_test(every_field_of_batched_copy_changes_the_machine_code),
        cmocka_unit_test(a_mistake_in_a_predicate_is_shown_in_its_place),
    };
    ww_err err;

    if (ww_nvrtc_version(&err))
        return cmocka_run_group_tests(tests, NULL, NULL);
    printf("skipped: %s\n", err.message);
    return EXIT_SKIPPED;
}
