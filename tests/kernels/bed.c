#include "tests/kernels/bed.h"

#include <stdlib.h>
#include <string.h>

#include "kernels/runtime/device/device.h"

enum {
    POISON = 0xa7,
    MARGIN = 256,
};

int (*bed_launcher)(bed_launch *, ww_device *, const void *, const void *, ww_err *);

void *bed_input(test_bed *bed, const void *contents, size_t bytes, size_t skew)
{
    ww_err err;
    char *memory = ww_device_alloc(bed->device, skew + bytes, &err);

    assert_ok(!memory || ww_device_upload(bed->device, memory + skew, contents, bytes, &err), &err);
    *WW_PUSH(&bed->allocations) = memory;
    return memory + skew;
}

static bed_region make_region(test_bed *bed, const char *name, size_t alignment, size_t bytes)
{
    size_t start = MARGIN + alignment * ww_random_below(bed->random, 16);
    bed_region region = {name, .start = start, .bytes = start + bytes + MARGIN};

    region.expected = memset(ww_alloc(region.bytes, 1), POISON, region.bytes);
    region.memory = bed_input(bed, region.expected, region.bytes, 0);
    return region;
}

void *bed_output(test_bed *bed, const char *name, size_t alignment, size_t bytes, void **expected)
{
    bed_region region = make_region(bed, name, alignment, bytes);

    *WW_PUSH(&bed->outputs) = region;
    *expected = region.expected + region.start;
    return region.memory + region.start;
}

void *bed_scratch(test_bed *bed, size_t bytes)
{
    bed->scratch = make_region(bed, "around the scratch", 1, bytes);
    return bed->scratch.memory + bed->scratch.start;
}

/* Poisons the region again, for the next launch. */
static void verify(ww_device *device, const bed_region *region, const void *expected, int launch,
                   const char *what)
{
    ww_comparison comparison = {region->memory, expected, POISON, region->bytes};
    size_t offset = 0;
    ww_err err;

    assert_ok(device->ops->compare(device, &comparison, &offset, &err) ||
                  ww_device_fill(device, region->memory, POISON, region->bytes, &err),
              &err);
    if (offset < region->bytes)
        fail_msg("%s differs at byte %td in launch %d: %s", region->name,
                 (ptrdiff_t)(offset - region->start), launch, what);
}

static void free_bed(test_bed *bed)
{
    for (size_t i = 0; i < bed->allocations.count; i++)
        ww_device_free(bed->device, bed->allocations.at[i]);
    for (size_t i = 0; i < bed->outputs.count; i++)
        free(bed->outputs.at[i].expected);
    free(bed->allocations.at);
    free(bed->outputs.at);
    free(bed->scratch.expected);
}

void bed_run(test_bed *bed, bed_launch *launch, const void *args, const void *policy, int launches,
             const char *what)
{
    const bed_region *outputs = bed->outputs.at, *scratch = &bed->scratch;
    void **expected = ww_alloc(bed->outputs.count, sizeof *expected);
    ww_err err;

    for (size_t i = 0; i < bed->outputs.count; i++)
        expected[i] = bed_input(bed, outputs[i].expected, outputs[i].bytes, 0);
    for (int done = 1; done <= launches; done++) {
        assert_ok(bed_launcher ? bed_launcher(launch, bed->device, args, policy, &err)
                               : launch(bed->device, args, policy, &err),
                  &err);
        for (size_t i = 0; i < bed->outputs.count; i++)
            verify(bed->device, &outputs[i], expected[i], done, what);
    }
    assert_ok(ww_device_fill(bed->device, scratch->memory + scratch->start, POISON,
                             scratch->bytes - scratch->start - MARGIN, &err),
              &err);
    verify(bed->device, scratch, NULL, launches, what);
    free(expected);
    free_bed(bed);
}
