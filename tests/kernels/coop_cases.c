#include "tests/kernels/coop_cases.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/runtime/device/device.h"
#include "kernels/runtime/device/types.h"

static const char steps_source[] = {
#include "coop_steps.h.inc"
};

static const char kernel_source[] = {
#include "coop_kernel.cu.inc"
};

char *coop_variant_source(const coop_variant *variant)
{
    return ww_format(
        "typedef %s T;\nconstexpr int GROUP = %d, THREADS = %d, BLOCKS = %d, ITEMS = %d;\n%s%s",
        ww_type_builtin(variant->type), variant->group, variant->threads,
        variant->group == WW_GROUP_CLUSTER ? variant->blocks : 2, variant->items_per_rank,
        steps_source, kernel_source);
}

static const ww_kernel *kernel_of(ww_device *device, const coop_variant *variant)
{
    char *source = coop_variant_source(variant);
    ww_err err;
    const ww_kernel *kernel = ww_device_kernel(device, source, "take_steps", &err);

    free(source);
    assert_ok(!kernel, &err);
    return kernel;
}

static coop_shape shape_of(const coop_variant *variant)
{
    const int ranks[] = {32, variant->threads, variant->threads * variant->blocks,
                         variant->threads * variant->blocks};
    const int groups[] = {variant->threads / 32, 2, 2, 1};

    return (coop_shape){variant->type, variant->items_per_rank, ranks[variant->group],
                        groups[variant->group], true};
}

void coop_launch(ww_device *device, const coop_variant *variant, coop_steps steps)
{
    coop_shape shape = shape_of(variant);
    const ww_kernel *kernel = kernel_of(device, variant);
    size_t bytes = steps.count * sizeof *steps.steps;
    ww_err err;
    void *list = ww_device_alloc(device, bytes, &err);
    ww_launch launch = {
        .grid = {(unsigned)(shape.groups * shape.ranks / variant->threads)},
        .block = {(unsigned)variant->threads},
        .args = (void *[]){&(coop_steps){list, steps.count, steps.grid_scratch}},
        .shared_bytes = kernel->shared_bytes,
        .cooperative = variant->group == WW_GROUP_GRID,
        .cluster_blocks = variant->group == WW_GROUP_CLUSTER ? (unsigned)variant->blocks : 0,
    };

    assert_ok(!list || ww_device_upload(device, list, steps.steps, bytes, &err) ||
                  ww_device_launch(device, kernel, &launch, &err) ||
                  ww_device_synchronize(device, &err),
              &err);
    ww_device_free(device, list);
}

/* In two launches, since a grid's scratch memory is zeroed only before the first. */
static void check_variant(ww_device *device, const coop_variant *variant, ww_random *random)
{
    coop_script script = coop_script_make(device, shape_of(variant), random);
    size_t bytes = WW_GRID_SCRATCH_BYTES(
        variant->blocks, variant->threads,
        WW_COOP_EXCHANGE_BYTES(ww_type_size(variant->type), variant->items_per_rank));
    int half = (int)script.steps.count / 2 | 1;
    ww_err err;
    void *scratch = ww_device_alloc(device, bytes, &err);

    assert_ok(!scratch || ww_device_fill(device, scratch, 0, bytes, &err), &err);
    coop_launch(device, variant, (coop_steps){script.steps.at, half, scratch});
    coop_launch(device, variant,
                (coop_steps){script.steps.at + half, (int)script.steps.count - half, scratch});
    coop_script_check_and_free(&script);
    ww_device_free(device, scratch);
}

void coop_check_variants(ww_device *device, const coop_variant *variants, size_t count)
{
    ww_random random = {count + variants->group};

    device->defers_loading = true;
    for (size_t i = 0; i < count; i++)
        kernel_of(device, &variants[i]);
    device->defers_loading = false;
    ww_device_load_pending(device);
    for (size_t i = 0; i < count; i++)
        check_variant(device, &variants[i], &random);
}

void coop_check_every_type(ww_device *device, ww_group_kind group)
{
    int fewest = group == WW_GROUP_CLUSTER ? 2 : 1;
    const coop_variant variants[WW_TYPE_COUNT] = {
        {group, WW_I8, 5, 64, 2},       {group, WW_I16, 2, 32, 4},      {group, WW_I32, 4, 64, 2},
        {group, WW_I64, 3, 32, 3},      {group, WW_U8, 1, 160, fewest}, {group, WW_U16, 16, 32, 2},
        {group, WW_U32, 7, 32, fewest}, {group, WW_U64, 8, 32, 2},      {group, WW_F32, 2, 96, 2},
        {group, WW_F64, 1, 64, 3},
    };

    coop_check_variants(device, variants, WW_COUNT(variants));
}

void coop_check_plan(ww_device *device, ww_coop_args args, ww_result_policy policy)
{
    int ranks = ww_coop_ranks(device, args.group);
    size_t count = (size_t)ranks * args.task.items_per_rank;
    size_t each = ww_coop_output_bytes(&args.task, ranks, policy.result);
    ww_random random = {count};
    ww_err err;

    args.repeats = 3;
    ww_coop_plan *plan = ww_coop_prepare(device, &args, &policy, &err);
    assert_ok(!plan, &err);
    size_t bytes = ww_coop_plan_bytes(plan);
    int32_t *items = ww_alloc(count, sizeof *items);
    char *right = ww_alloc(count, sizeof *items), *outputs = ww_alloc(bytes, 1);
    char *memory = ww_device_alloc(device, count * sizeof *items + bytes, &err);

    for (size_t i = 0; i < count; i++)
        items[i] = (int32_t)ww_random_bits(&random);
    assert_ok(
        !memory || ww_device_upload(device, memory, items, count * sizeof *items, &err) ||
            ww_coop_run(plan, memory, memory + count * sizeof *items, &err) ||
            ww_device_download(device, outputs, memory + count * sizeof *items, bytes, &err) ||
            ww_coop_reference(&args.task, ranks, items, right, &err),
        &err);
    assert_int_equal(bytes, each * (policy.result == WW_RETURNED_TO ? 1 : ranks));
    for (size_t at = 0; at < bytes; at += each)
        assert_memory_equal(outputs + at, right + (policy.result == WW_DISTRIBUTED ? at : 0), each);
    ww_device_free(device, memory);
    ww_coop_release(plan);
    free(outputs);
    free(right);
    free(items);
}
