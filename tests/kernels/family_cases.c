#include "tests/kernels/family_cases.h"

#include <inttypes.h>
#include <stdlib.h>

#include "kernels/common/tile_policy.h"
#include "kernels/common/values.h"
#include "tests/kernels/partition_cases.h"

typedef struct {
    unsigned kind;
    bool flag;
    ww_type value_type;
    ww_relation relation;
} options;

static options options_of(const variant *tried)
{
    unsigned number = tried->options;

    return (options){number % 3, number / 3 % 2, (number / 6 + WW_I32) % WW_TYPE_COUNT,
                     number / 60 % RELATIONS};
}

/* Floating-point values are such that every order of combining them gives the same bits. A NaN is
 * never the first of a run, since the bits of one that comes out are not defined. */
static ww_value draw_value(ww_type type, ww_operator op, bool may_be_nan, ww_random *random)
{
    static const double specials[] = {0.0, -0.0, INFINITY, -INFINITY, NAN};
    double real = (double)ww_random_below(random, 7) - 3;

    if (op != WW_SUM && ww_random_below(random, 1000))
        real = (ww_random_fraction(random) - 0.5) / ww_random_fraction(random);
    else if (op != WW_SUM)
        real = specials[ww_random_below(random, WW_COUNT(specials) - !may_be_nan)];
    if (type == WW_F32)
        return (ww_value){.f32 = (float)real};
    return type == WW_F64 ? (ww_value){.f64 = real} : (ww_value){.u64 = ww_random_bits(random)};
}

static char *make_values(ww_type type, ww_operator op, uint64_t items, ww_type key_type,
                         const void *keys, ww_random *random)
{
    char *values = ww_alloc(items, ww_type_size(type));

    for (uint64_t i = 0; i < items; i++)
        ww_put_item(
            type, values, i,
            draw_value(type, op, keys ? !ww_starts_run(key_type, keys, items, i) : i > 0, random));
    return values;
}

/* The memory of one case. Its arrays are each aligned in another way. */
typedef struct {
    test_bed bed;
    rle_input input;
    void *contents[2];
    int inputs;
} layout;

static const void *add_input(layout *memory, ww_type type, void *contents)
{
    size_t size = ww_type_size(type), skew = memory->input.skew;

    if (memory->inputs && skew)
        skew = ww_random_below(memory->bed.random, 16);
    memory->contents[memory->inputs++] = contents;
    return bed_input(&memory->bed, contents, memory->input.items * size, skew * size);
}

static void *add_output(layout *memory, const char *name, ww_type type, void **expected)
{
    size_t size = ww_type_size(type);

    return bed_output(&memory->bed, name, size, memory->input.items * size, expected);
}

#define INPUT(member, type, contents)                                                              \
    (args->member = add_input(memory, type, (void *)(right->member = (void *)(contents))))
#define OUTPUT(member, type) (args->member = add_output(memory, #member, type, &right->member))
#define COUNT(member)                                                                              \
    (args->member = bed_output(&memory->bed, #member, 8, 8, (void **)&right->member))

static size_t block_bytes(const variant *tried)
{
    return tile_bytes(tried) + (size_t)ww_tile_policy_items(&tried->policy.tile) *
                                   ww_type_size(options_of(tried).value_type);
}

/* Makes the subject from NAME_problem, which gives the args without arrays, and NAME_arrays, which
 * adds those to the args for the device and for the reference. */
#define SUBJECT(name, bytes)                                                                       \
    static int name##_prepare(ww_device *device, const variant *tried, ww_err *err)                \
    {                                                                                              \
        ww_##name##_args args = name##_problem(tried, 1);                                          \
                                                                                                   \
        return ww_##name##_prepare(device, &args, &tried->policy.tile, &args.scratch_bytes, err);  \
    }                                                                                              \
    static int name##_launch(ww_device *device, const void *args, const void *policy, ww_err *err) \
    {                                                                                              \
        return ww_##name(device, args, policy, err);                                               \
    }                                                                                              \
    void name##_check(ww_device *device, const variant *tried, rle_input input, int launches,      \
                      ww_random *random)                                                           \
    {                                                                                              \
        ww_##name##_args args = name##_problem(tried, input.items), right = args;                  \
        layout memory = {{device, random}, input};                                                 \
        const void *policy = policy_of(tried);                                                     \
        ww_err err;                                                                                \
                                                                                                   \
        name##_arrays(&memory, &args, &right, random);                                             \
        assert_ok(ww_##name##_prepare(device, &args, policy, &args.scratch_bytes, &err) ||         \
                      ww_##name##_reference(&right, &err),                                         \
                  &err);                                                                           \
        args.scratch = bed_scratch(&memory.bed, args.scratch_bytes);                               \
        run(&name##_subject, tried, &memory, name##_launch, &args, launches);                      \
    }                                                                                              \
    RUN_SUBJECT(name##_subject, name, bytes, name##_prepare, name##_check)

/* A zeroed policy stands for the selector's. */
static const ww_tile_policy *policy_of(const variant *tried)
{
    return ww_tile_policy_items(&tried->policy.tile) ? &tried->policy.tile : NULL;
}

static void run(const subject *algorithm, const variant *tried, layout *memory, bed_launch *launch,
                const void *args, int launches)
{
    char *what = ww_format("%s of %" PRIu64 " items, runs up to %" PRIu64 ", skew %zu",
                           algorithm->policy_type->name, memory->input.items, memory->input.max_run,
                           memory->input.skew);

    if (policy_of(tried))
        what = describe_case(algorithm, tried, what);
    bed_run(&memory->bed, launch, args, policy_of(tried), launches, what);
    free(what);
    free(memory->contents[0]);
    free(memory->contents[1]);
}

static ww_scan_args scan_problem(const variant *tried, uint64_t items)
{
    return (ww_scan_args){tried->type, options_of(tried).kind, !options_of(tried).flag,
                          .items = items};
}

static void scan_arrays(layout *memory, ww_scan_args *args, ww_scan_args *right, ww_random *random)
{
    args->initial = right->initial = draw_value(args->type, args->op, false, random);
    INPUT(input, args->type, make_values(args->type, args->op, args->items, 0, NULL, random));
    OUTPUT(output, args->type);
}

SUBJECT(scan, tile_bytes);

static ww_select_args select_problem(const variant *tried, uint64_t items)
{
    options chosen = options_of(tried);

    return (ww_select_args){tried->type, chosen.kind, chosen.flag, items,
                            predicate_of(tried->type, chosen.relation)};
}

/* With long runs, whole tiles are selected or rejected. */
static void select_arrays(layout *memory, ww_select_args *args, ww_select_args *right,
                          ww_random *random)
{
    INPUT(input, args->type, make_keys(args->type, memory->input, random));
    if (args->items)
        args->predicate.bound = right->predicate.bound =
            ww_item_at(args->type, right->input, ww_random_below(random, args->items));
    if (args->selection == WW_SELECT_FLAGGED) {
        uint8_t *flags = (uint8_t *)make_keys(WW_U8, memory->input, random);

        for (uint64_t i = 0; i < args->items; i++)
            flags[i] = flags[i] % 3 ? flags[i] : 0;
        INPUT(flags, WW_U8, flags);
    }
    OUTPUT(output, args->type);
    COUNT(count);
}

SUBJECT(select, tile_bytes);

static ww_reduce_by_key_args reduce_by_key_problem(const variant *tried, uint64_t items)
{
    return (ww_reduce_by_key_args){tried->type, options_of(tried).value_type,
                                   options_of(tried).kind, items};
}

static void reduce_by_key_arrays(layout *memory, ww_reduce_by_key_args *args,
                                 ww_reduce_by_key_args *right, ww_random *random)
{
    INPUT(keys, args->key_type, make_keys(args->key_type, memory->input, random));
    INPUT(
        values, args->value_type,
        make_values(args->value_type, args->op, args->items, args->key_type, right->keys, random));
    OUTPUT(unique_keys, args->key_type);
    OUTPUT(reductions, args->value_type);
    COUNT(run_count);
}

SUBJECT(reduce_by_key, block_bytes);

static ww_scan_by_key_args scan_by_key_problem(const variant *tried, uint64_t items)
{
    options chosen = options_of(tried);

    return (ww_scan_by_key_args){tried->type, chosen.value_type, chosen.kind, !chosen.flag,
                                 .items = items};
}

static void scan_by_key_arrays(layout *memory, ww_scan_by_key_args *args,
                               ww_scan_by_key_args *right, ww_random *random)
{
    args->initial = right->initial = draw_value(args->value_type, args->op, false, random);
    INPUT(keys, args->key_type, make_keys(args->key_type, memory->input, random));
    INPUT(
        values, args->value_type,
        make_values(args->value_type, args->op, args->items, args->key_type, right->keys, random));
    OUTPUT(output, args->value_type);
}

SUBJECT(scan_by_key, block_bytes);

static ww_non_trivial_runs_args non_trivial_runs_problem(const variant *tried, uint64_t items)
{
    return (ww_non_trivial_runs_args){tried->type, options_of(tried).flag ? WW_U64 : WW_U32, items};
}

static void non_trivial_runs_arrays(layout *memory, ww_non_trivial_runs_args *args,
                                    ww_non_trivial_runs_args *right, ww_random *random)
{
    INPUT(keys, args->key_type, make_keys(args->key_type, memory->input, random));
    OUTPUT(run_offsets, args->offset_type);
    OUTPUT(run_lengths, args->offset_type);
    COUNT(run_count);
}

SUBJECT(non_trivial_runs, tile_bytes);

const subject *const family[FAMILY] = {&scan_subject, &select_subject, &reduce_by_key_subject,
                                       &scan_by_key_subject, &non_trivial_runs_subject};

void check_wide_second_inputs(ww_device *device, uint64_t items)
{
    ww_random random = {items};
    rle_input input = {items, 50};

    reduce_by_key_check(device, &(variant){WW_I8, FAMILY_OPTIONS(WW_SUM, 0, WW_I64)}, input, 1,
                        &random);
    scan_by_key_check(device, &(variant){WW_I32, FAMILY_OPTIONS(WW_MAXIMUM, 1, WW_F64)}, input, 1,
                      &random);
    select_check(device, &(variant){WW_I8, FAMILY_OPTIONS(WW_SELECT_FLAGGED, 1, WW_I32)}, input, 1,
                 &random);
}
