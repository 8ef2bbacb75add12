#include "tests/kernels/rle_cases.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/common/tile_policy.h"
#include "kernels/runtime/device.h"

enum {
    POISON = 0xa7,
    MARGIN = 64, /* bytes around each output */
};

/* Often only one bit away from the last, which is the hardest case for comparing packed keys. */
static void next_key(ww_type type, uint64_t *key, ww_random *random)
{
    static const double specials[] = {NAN, 0.0, -0.0, INFINITY};
    double special = specials[ww_random_below(random, WW_COUNT(specials))];
    float narrow = (float)special;
    uint64_t choice = ww_random_below(random, 4);

    if (choice == 0 && type == WW_F32)
        memcpy(key, &narrow, sizeof narrow);
    else if (choice == 0 && type == WW_F64)
        memcpy(key, &special, sizeof special);
    else if (choice == 1)
        *key = ww_random_bits(random);
    else
        *key ^= 1ULL << ww_random_below(random, 8 * ww_type_size(type));
}

static char *make_keys(ww_type type, rle_input input, ww_random *random)
{
    size_t size = ww_type_size(type);
    char *keys = ww_alloc(input.items, size);
    uint64_t key = 0x1111111111111111, left = input.max_run ? 0 : input.items;

    for (uint64_t i = 0; i < input.items; i++, left--) {
        if (!left) {
            next_key(type, &key, random);
            left = 1 + ww_random_below(random, input.max_run);
        }
        memcpy(keys + i * size, &key, size);
    }
    return keys;
}

/* The same poisoned memory on the device, and on the host for the reference to write in. */
typedef struct {
    const char *name;
    char *device, *expected;
    size_t start, bytes;
} output;

static output make_output(ww_device *device, const char *name, size_t item_size, size_t bytes,
                          ww_random *random)
{
    size_t start = MARGIN + item_size * ww_random_below(random, 16);
    output made = {name, .start = start, .bytes = start + bytes + MARGIN};
    ww_err err;

    made.expected = memset(ww_alloc(made.bytes, 1), POISON, made.bytes);
    made.device = ww_device_alloc(device, made.bytes, &err);
    assert_ok(!made.device || ww_device_fill(device, made.device, POISON, made.bytes, &err), &err);
    return made;
}

static void verify_and_free(ww_device *device, output *made, const char *what)
{
    char *actual = ww_alloc(made->bytes, 1);
    ww_err err;

    assert_ok(ww_device_download(device, actual, made->device, made->bytes, &err), &err);
    for (size_t i = 0; i < made->bytes; i++)
        if (actual[i] != made->expected[i])
            fail_msg("%s differs at byte %td: %s", made->name, (ptrdiff_t)(i - made->start), what);
    free(actual);
    free(made->expected);
    ww_device_free(device, made->device);
}

static char *describe(const rle_variant *variant, rle_input input)
{
    char *policy = ww_policy_print(&ww_rle_encode_policy_type, &variant->policy);
    char *text = ww_format("%" PRIu64 " of %s, runs up to %" PRIu64 ", skew %zu, %s", input.items,
                           ww_type_name(variant->key_type), input.max_run, input.skew, policy);

    free(policy);
    return text;
}

void rle_check(ww_device *device, const rle_variant *variant, rle_input input, ww_random *random)
{
    size_t key_size = ww_type_size(variant->key_type),
           length_size = ww_type_size(variant->length_type);
    ww_rle_args args = {variant->key_type, variant->length_type, input.items}, right = args;
    char *keys = make_keys(variant->key_type, input, random), *what = describe(variant, input);
    ww_err err;

    assert_ok(ww_rle_prepare(device, &args, &variant->policy, &args.scratch_bytes, &err), &err);
    char *device_keys = ww_device_alloc(device, (input.skew + input.items) * key_size, &err);
    output unique = make_output(device, "unique_keys", key_size, input.items * key_size, random);
    output lengths =
        make_output(device, "run_lengths", length_size, input.items * length_size, random);
    output count = make_output(device, "run_count", 8, 8, random);
    output scratch = make_output(device, "around the scratch", 1, args.scratch_bytes, random);

    args.keys = device_keys + input.skew * key_size;
    args.unique_keys = unique.device + unique.start;
    args.run_lengths = lengths.device + lengths.start;
    args.run_count = (uint64_t *)(count.device + count.start);
    args.scratch = scratch.device + scratch.start;
    right.keys = keys;
    right.unique_keys = unique.expected + unique.start;
    right.run_lengths = lengths.expected + lengths.start;
    right.run_count = (uint64_t *)(count.expected + count.start);
    assert_ok(ww_device_upload(device, (void *)args.keys, keys, input.items * key_size, &err) ||
                  ww_rle_reference(&right, &err) ||
                  ww_rle_encode(device, &args, &variant->policy, &err) ||
                  ww_device_fill(device, args.scratch, POISON, args.scratch_bytes, &err),
              &err);
    verify_and_free(device, &count, what);
    verify_and_free(device, &unique, what);
    verify_and_free(device, &lengths, what);
    verify_and_free(device, &scratch, what);
    ww_device_free(device, device_keys);
    free(what);
    free(keys);
}

void rle_check_edges(ww_device *device, const rle_variant *variant, ww_random *random)
{
    uint64_t tile = (uint64_t)ww_tile_policy_items(&variant->policy);
    size_t most_skew = 16 / ww_type_size(variant->key_type) - 1;
    const rle_input inputs[] = {
        {0, 1},
        {1, 1},
        {1, 1, most_skew},
        {2, 1, most_skew},
        {tile - 1, 3},
        {tile, 1},
        {tile + 1, 3},
        {tile + 1, 0},
        {tile - 1, 3, 1},
        {tile, 3, 1},
        {4 * tile, 0, most_skew},
        {5 * tile + 3, 3 * tile},
    };

    for (size_t i = 0; i < WW_COUNT(inputs); i++)
        rle_check(device, variant, inputs[i], random);
}

void rle_check_random(ww_device *device, const rle_variant *variant, int most_tiles,
                      ww_random *random)
{
    uint64_t tile = (uint64_t)ww_tile_policy_items(&variant->policy);
    const uint64_t max_runs[] = {1, 2, 16, 256, 4 * tile};
    rle_input input = {0};

    input.items = ww_random_below(random, most_tiles * tile);
    input.max_run = max_runs[ww_random_below(random, WW_COUNT(max_runs))];
    input.skew = ww_random_below(random, 16);
    rle_check(device, variant, input, random);
}

/* Small values are as likely as large ones, by their logarithm. */
static int random_value(const ww_policy_field *field, ww_random *random)
{
    int step = WW_MAX(field->step, 1), count = 0;

    if (!field->choices) {
        int steps = (field->max - field->min) / step;

        return field->min + step * ((int)pow(steps + 2, ww_random_fraction(random)) - 1);
    }
    while (field->choices[count])
        count++;
    return (int)ww_random_below(random, (uint64_t)count);
}

rle_variant rle_random_variant(int number, ww_algorithm algorithm, size_t most_tile_bytes,
                               ww_random *random)
{
    const ww_policy_block *block = &ww_rle_encode_policy_type.blocks[algorithm];
    rle_variant variant = {(ww_type)(number % WW_TYPE_COUNT),
                           ww_random_below(random, 3) ? WW_U32 : WW_U64,
                           {algorithm}};
    ww_err err;

    do {
        for (const ww_policy_field *field = block->fields; field->key; field++)
            *(int *)((char *)&variant.policy + block->offset + field->offset) =
                random_value(field, random);
    } while (ww_policy_validate(&ww_rle_encode_policy_type, &variant.policy, &err) ||
             ww_tile_policy_items(&variant.policy) * ww_type_size(variant.key_type) >
                 most_tile_bytes);
    return variant;
}

rle_variant rle_shipped_variant(ww_device *device, ww_type type, ww_algorithm algorithm,
                                uint64_t items)
{
    ww_problem problem = {&ww_rle_encode_policy_type, &device->info, type, items, algorithm};
    rle_variant variant = {type, WW_U32};
    ww_err err;

    assert_ok(ww_device_select(device, &problem, &variant.policy, &err), &err);
    return variant;
}

void rle_compile(ww_device *device, const rle_variant *variants, size_t count)
{
    size_t scratch_bytes;
    ww_err err;

    device->defers_loading = true;
    for (size_t i = 0; i < count; i++) {
        ww_rle_args args = {variants[i].key_type, variants[i].length_type, 1};

        assert_ok(ww_rle_prepare(device, &args, &variants[i].policy, &scratch_bytes, &err), &err);
    }
    device->defers_loading = false;
    ww_device_load_pending(device);
}
