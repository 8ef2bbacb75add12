#include "tests/kernels/coop_script.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

enum {
    POISON = 0xa5,
    GAP_BYTES = 8, /* after each output; it also leaves them aligned to no more than an item */
    MAX_STEP_BYTES = 32 << 20,
};

static bool is_floating(ww_type type)
{
    return type == WW_F32 || type == WW_F64;
}

static uint64_t bits_of(ww_type type, double value)
{
    float narrow = (float)value;
    uint64_t bits = 0;

    if (!is_floating(type))
        return (uint64_t)(int64_t)value;
    memcpy(&bits, type == WW_F32 ? (void *)&narrow : &value, ww_type_size(type));
    return bits;
}

static bool adds(int operation)
{
    return operation == WW_COOP_SUM || operation == WW_COOP_INCLUSIVE_SCAN ||
           operation == WW_COOP_EXCLUSIVE_SCAN;
}

/* `style` is drawn once for a group's items. */
static uint64_t draw_item(ww_type type, int operation, bool is_inexact, uint64_t style,
                          ww_random *random)
{
    uint64_t sign = 1ULL << (8 * ww_type_size(type) - 1), bits = ww_random_bits(random);
    /* Ties, both zeros, NaNs and the keys that a merger pads with. */
    const uint64_t extremes[] = {0, sign, sign - 1, ~0ULL};

    if (operation == WW_COOP_ANY_OF)
        return is_floating(type) ? bits & sign : 0;
    if (operation == COOP_LATEST)
        return bits % 40 ? 0 : bits_of(type, (double)(bits >> 58));
    if (is_inexact && style % 2 && bits % 8 == 0)
        return bits_of(type, NAN) | bits >> 48;
    if (is_inexact)
        return bits_of(type, ww_random_fraction(random) - 0.5);
    if (adds(operation))
        return is_floating(type) ? bits_of(type, (double)(bits % 16) - 7) : bits;
    return style % 3 ? bits : extremes[bits % WW_COUNT(extremes)];
}

static size_t item_count(const coop_shape *shape)
{
    return (size_t)shape->ranks * (size_t)shape->items_per_rank;
}

static size_t group_bytes(const coop_shape *shape)
{
    return item_count(shape) * ww_type_size(shape->type);
}

static ww_coop_task task_of(const coop_shape *shape, int operation)
{
    return (ww_coop_task){operation == COOP_LATEST ? WW_COOP_EXCLUSIVE_SCAN : operation,
                          shape->type, shape->items_per_rank};
}

static char *allocate(ww_device *device, size_t bytes)
{
    ww_err err;
    char *memory = ww_device_alloc(device, bytes, &err);

    assert_ok(!memory || ww_device_fill(device, memory, POISON, bytes, &err), &err);
    return memory;
}

static char *make_items(const coop_script *script, size_t index, ww_random *random)
{
    const coop_shape *shape = &script->shape;
    int operation = script->steps.at[index].operation;
    size_t size = ww_type_size(shape->type), count = item_count(shape);
    char *items = ww_alloc(shape->groups * count, size);
    char *on_device = allocate(script->device, shape->groups * count * size);
    ww_err err;

    for (int group = 0; group < shape->groups; group++) {
        char *own = items + group * count * size;
        uint64_t style = ww_random_bits(random);

        for (size_t i = 0; i < count; i++)
            memcpy(own + i * size,
                   &(uint64_t){
                       draw_item(shape->type, operation, script->is_inexact[index], style, random)},
                   size);
        if (operation == WW_COOP_ANY_OF && (index + group) % 2)
            memcpy(own + ww_random_below(random, count) * size,
                   &(uint64_t){bits_of(shape->type, -3)}, size);
    }
    assert_ok(
        ww_device_upload(script->device, on_device, items, shape->groups * count * size, &err),
        &err);
    free(items);
    return on_device;
}

/* Twice. Whatever else it leaves out is refused, or too large. */
static void add_steps(coop_script *script, int operation, ww_result_policy policy)
{
    const coop_shape *shape = &script->shape;
    ww_coop_task task = task_of(shape, operation);
    coop_step step = {operation, policy.result, policy.rank, .slots = (size_t)shape->ranks};
    ww_err refusal;

    step.slot_bytes = ww_coop_output_bytes(&task, shape->ranks, policy.result) + GAP_BYTES;
    step.slot_bytes += operation == WW_COOP_ANY_OF ? GAP_BYTES - 1 : 0;
    if (step.slots * step.slot_bytes > MAX_STEP_BYTES / 8 && policy.result == WW_RETURNED_TO)
        step.slots = 2;
    if (ww_coop_check(&task, shape->ranks, &policy, &refusal) ||
        step.slots * step.slot_bytes > MAX_STEP_BYTES)
        return;
    *WW_PUSH(&script->steps) = step;
    step.is_private = shape->is_kernel && WW_COOP_GIVES_ARRAY(operation) &&
                      policy.result != WW_DISTRIBUTED && step.slots > 2 &&
                      group_bytes(shape) <= COOP_PRIVATE_BYTES;
    *WW_PUSH(&script->steps) = step;
}

/* So that any call may follow any other. */
static void shuffle_pairs(coop_step *steps, size_t pairs, ww_random *random)
{
    for (size_t i = pairs - 1; i > 0; i--) {
        coop_step *other = steps + 2 * ww_random_below(random, i + 1), kept[2];

        memcpy(kept, other, sizeof kept);
        memmove(other, steps + 2 * i, sizeof kept);
        memcpy(steps + 2 * i, kept, sizeof kept);
    }
}

coop_script coop_script_make(ww_device *device, coop_shape shape, ww_random *random)
{
    const ww_result_policy policies[] = {{WW_BROADCASTED},
                                         {WW_DISTRIBUTED},
                                         {WW_RETURNED_TO, 0},
                                         {WW_RETURNED_TO, shape.ranks * 5 / 9},
                                         {WW_RETURNED_TO, shape.ranks - 1}};
    coop_script script = {device, shape};

    for (int operation = 0; operation < WW_COOP_OPERATION_COUNT; operation++)
        for (size_t i = 0; i < WW_COUNT(policies); i++)
            add_steps(&script, operation, policies[i]);
    if (shape.is_kernel)
        add_steps(&script, COOP_LATEST, (ww_result_policy){WW_DISTRIBUTED});
    shuffle_pairs(script.steps.at, script.steps.count / 2, random);
    size_t exact = script.steps.count;
    for (int operation = 0; operation < WW_COOP_OPERATION_COUNT; operation++)
        for (int i = 0; i < (operation == WW_COOP_SUM ? 3 : 1); i++)
            if (is_floating(shape.type) && adds(operation))
                add_steps(&script, operation, (ww_result_policy){WW_BROADCASTED});
    script.is_inexact = ww_alloc(script.steps.count, sizeof(bool));
    for (size_t i = 0; i < script.steps.count; i++) {
        coop_step *step = &script.steps.at[i];

        script.is_inexact[i] = i >= exact;
        step->items = make_items(&script, i, random);
        step->outputs = allocate(device, shape.groups * step->slots * step->slot_bytes);
    }
    return script;
}

static char *download(ww_device *device, const char *from, size_t bytes)
{
    char *copy = ww_alloc(bytes, 1);
    ww_err err;

    assert_ok(ww_device_download(device, copy, from, bytes, &err), &err);
    return copy;
}

static void find_latest(const coop_shape *shape, const char *items, char *right)
{
    size_t size = ww_type_size(shape->type);
    uint64_t latest = bits_of(shape->type, 1), item = 0;

    for (size_t i = 0; i < item_count(shape); i++) {
        memcpy(right + i * size, &latest, size);
        memcpy(&item, items + i * size, size);
        latest = item ? item : latest;
    }
}

static bool is_untouched(const char *bytes, size_t count)
{
    return (unsigned char)*bytes == POISON && !memcmp(bytes, bytes + 1, count - 1);
}

/* The step's pointers are to host memory. */
static void check_group(const coop_shape *shape, const coop_step *step, bool is_inexact, int group)
{
    ww_coop_task task = task_of(shape, step->operation);
    size_t bytes = ww_coop_output_bytes(&task, shape->ranks, step->result);
    const char *items = step->items + group * group_bytes(shape), *checked = NULL;
    char *right = ww_alloc(group_bytes(shape), 1);
    ww_err err;

    if (is_inexact)
        memcpy(right, coop_output(step, group, 0, shape->ranks), bytes);
    else if (step->operation == COOP_LATEST)
        find_latest(shape, items, right);
    else
        assert_ok(ww_coop_reference(&task, shape->ranks, items, right, &err), &err);
    for (int rank = 0; rank < shape->ranks; rank++) {
        const char *out = coop_output(step, group, rank, shape->ranks);
        size_t written = step->result != WW_RETURNED_TO || rank == step->rank ? bytes : 0;

        if (out != checked &&
            (memcmp(out, right + (step->result == WW_DISTRIBUTED ? rank * bytes : 0), written) ||
             !is_untouched(out + written, step->slot_bytes - written)))
            fail_msg(
                "operation %d under result policy %d (rank %d) is wrong on rank %d of %d, for %d "
                "items of %s",
                step->operation, step->result, step->rank, rank, shape->ranks,
                shape->items_per_rank, ww_type_name(shape->type));
        checked = out;
    }
    free(right);
}

void coop_script_check_and_free(coop_script *script)
{
    const coop_shape *shape = &script->shape;

    for (size_t i = 0; i < script->steps.count; i++) {
        coop_step *step = &script->steps.at[i], copy = *step;

        copy.items = download(script->device, step->items, shape->groups * group_bytes(shape));
        copy.outputs =
            download(script->device, step->outputs, shape->groups * step->slots * step->slot_bytes);
        for (int group = 0; group < shape->groups; group++)
            check_group(shape, &copy, script->is_inexact[i], group);
        free((void *)copy.items);
        free(copy.outputs);
        ww_device_free(script->device, (void *)step->items);
        ww_device_free(script->device, step->outputs);
    }
    free(script->steps.at);
    free(script->is_inexact);
}
