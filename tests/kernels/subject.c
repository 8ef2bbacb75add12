#include "tests/kernels/subject.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "kernels/common/tile_policy.h"
#include "kernels/runtime/device/device.h"

variant shipped_variant(const subject *algorithm, ww_device *device, ww_type type,
                        ww_algorithm wanted, uint64_t items)
{
    ww_problem problem = {algorithm->policy_type, &device->info, type, items, wanted};
    variant shipped = {type};
    ww_err err;

    assert_ok(ww_device_select(device, &problem, &shipped.policy, &err), &err);
    return shipped;
}

void compile_variants(const subject *algorithm, ww_device *device, const variant *variants,
                      size_t count)
{
    ww_err err;

    device->defers_loading = true;
    for (size_t i = 0; i < count; i++)
        assert_ok(algorithm->prepare(device, &variants[i], &err), &err);
    device->defers_loading = false;
    ww_device_load_pending(device);
}

char *describe_case(const subject *algorithm, const variant *tried, char *text)
{
    char *policy = ww_policy_print(algorithm->policy_type, &tried->policy);
    char *whole = ww_format("%s; %s, options %u, %s", text, ww_type_name(tried->type),
                            tried->options, policy);

    free(policy);
    free(text);
    return whole;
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

variant random_variant(const subject *algorithm, int number, ww_algorithm wanted,
                       size_t most_block_bytes, ww_random *random)
{
    const ww_policy_block *block = &algorithm->policy_type->blocks[wanted];
    variant drawn = {algorithm->first_type + number % algorithm->types,
                     (unsigned)ww_random_bits(random), .policy.any = {wanted}};
    ww_err err;

    do {
        for (const ww_policy_field *field = block->fields; field->key; field++)
            drawn.policy.any[(block->offset + field->offset) / sizeof(int)] =
                random_value(field, random);
    } while (ww_policy_validate(algorithm->policy_type, &drawn.policy, &err) ||
             algorithm->block_bytes(&drawn) > most_block_bytes);
    return drawn;
}

void check_random_policies(const subject *algorithm, ww_device *device, ww_algorithm wanted,
                           random_trials trials)
{
    variant *variants = ww_alloc((size_t)trials.policies, sizeof *variants);
    ww_random random = {trials.seed};

    for (int i = 0; i < trials.policies; i++)
        variants[i] = random_variant(algorithm, i, wanted, trials.most_block_bytes, &random);
    compile_variants(algorithm, device, variants, (size_t)trials.policies);
    for (int i = 0; i < trials.policies; i++) {
        algorithm->check_edges(device, &variants[i], &random);
        algorithm->check_random(device, &variants[i], trials.most_blocks / 8 + 1, 1, &random);
        algorithm->check_random(device, &variants[i], trials.most_blocks, 1, &random);
    }
    free(variants);
}

ww_device *open_host(int threads)
{
    ww_err err;
    ww_device *host = ww_device_open_host(threads, &err);

    assert_ok(!host, &err);
    return host;
}

void check_on_host(const subject *algorithm, size_t most_block_bytes, int most_blocks)
{
    for (int threads = 1; threads <= 6; threads++) {
        ww_device *host = open_host(threads);
        random_trials trials = {WW_TYPE_COUNT, most_block_bytes, most_blocks, (uint64_t)threads};

        check_random_policies(algorithm, host, WW_LOOKBACK, trials);
        check_random_policies(algorithm, host, WW_LOOKAHEAD, trials);
        ww_device_close(host);
    }
}

bool can_run(const subject *algorithm, const ww_device *device, ww_algorithm wanted)
{
    ww_err ignored;

    return !ww_policy_check_device(algorithm->policy_type, wanted, &device->info, &ignored);
}

void check_shipped(const subject *algorithm, ww_device *device, shipped_trials trials)
{
    variant variants[WW_ALGORITHM_COUNT * WW_TYPE_COUNT] = {0};
    ww_random random = {trials.items};
    size_t count = 0;

    for (int type = 0; type < (trials.types ? trials.types : algorithm->types); type++)
        for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++)
            if (can_run(algorithm, device, wanted))
                variants[count++] = shipped_variant(algorithm, device, algorithm->first_type + type,
                                                    wanted, trials.items);
    compile_variants(algorithm, device, variants, count);
    for (size_t i = 0; i < count; i++) {
        if (trials.has_edges)
            algorithm->check_edges(device, &variants[i], &random);
        algorithm->check_random(device, &variants[i], trials.most_blocks, trials.launches, &random);
    }
}

size_t tile_bytes(const variant *tried)
{
    return (size_t)ww_tile_policy_items(&tried->policy.tile) * ww_type_size(tried->type);
}

void next_item(ww_type type, uint64_t *item, ww_random *random)
{
    static const double specials[] = {NAN, 0.0, -0.0, INFINITY};
    double special = specials[ww_random_below(random, WW_COUNT(specials))];
    float narrow = (float)special;
    uint64_t choice = ww_random_below(random, 4);

    if (choice == 0 && type == WW_F32)
        memcpy(item, &narrow, sizeof narrow);
    else if (choice == 0 && type == WW_F64)
        memcpy(item, &special, sizeof special);
    else if (choice == 1)
        *item = ww_random_bits(random);
    else
        *item ^= 1ULL << ww_random_below(random, 8 * ww_type_size(type));
}
