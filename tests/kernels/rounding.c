/* Floating-point sums whose bits depend on the order of their terms. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "tests/kernels/family_cases.h"

enum {
    SUMS = 3,
    SKEWS = 4,
};

/* `memory` holds the keys, the values, the sums and the unique keys, `stride` floats apart. Returns
 * how many sums there are. */
static uint64_t add_up(ww_device *device, const ww_tile_policy *policy, int which, float *memory,
                       size_t stride, uint64_t items, void *scratch, size_t bytes)
{
    float *keys = memory, *values = keys + stride, *sums = values + stride;
    ww_scan_args scan = {WW_F32, WW_SUM, false, {0}, items, values, values, scratch, bytes};
    ww_scan_by_key_args by_key = {WW_F32, WW_F32, WW_SUM, false,   {0},  items,
                                  keys,   values, values, scratch, bytes};
    ww_reduce_by_key_args reduce = {WW_F32,        WW_F32, WW_SUM,
                                    items,         keys,   values,
                                    sums + stride, sums,   (uint64_t *)((char *)scratch + bytes),
                                    scratch,       bytes};
    ww_err err;

    assert_ok(which == 0   ? ww_scan(device, &scan, policy, &err)
              : which == 1 ? ww_scan_by_key(device, &by_key, policy, &err)
                           : ww_reduce_by_key(device, &reduce, policy, &err),
              &err);
    return which < 2 ? items : 1;
}

/* The keys are all equal, and the scans work in place. */
void check_sums_repeat(ww_device *device, const ww_tile_policy *policy, uint64_t items,
                       int launches)
{
    size_t stride = items + SKEWS, bytes = (items + 1024) / 8 * 8,
           value_bytes = items * sizeof(float);
    float *values = ww_alloc(items, sizeof *values), *first = ww_alloc(items, sizeof *first),
          *found = ww_alloc(items, sizeof *found);
    ww_random random = {items};
    double exact = 0;
    ww_err err;

    for (uint64_t i = 0; i < items; i++)
        exact += values[i] = (float)ww_random_fraction(&random);
    float *memory = ww_device_alloc(device, 4 * stride * sizeof *memory, &err);
    void *scratch = ww_device_alloc(device, bytes + sizeof(uint64_t), &err);
    assert_ok(!memory || !scratch ||
                  ww_device_fill(device, memory, 0, stride * sizeof *memory, &err),
              &err);
    for (int i = 0; i < SUMS * launches; i++) {
        float *skewed = memory + i % SKEWS;
        int which = i / launches;

        assert_ok(ww_device_upload(device, skewed + stride, values, value_bytes, &err), &err);
        uint64_t sums = add_up(device, policy, which, skewed, stride, items, scratch, bytes);
        assert_ok(ww_device_download(device, found, skewed + (which < 2 ? 1 : 2) * stride,
                                     sums * sizeof *found, &err),
                  &err);
        if (i % launches == 0)
            memcpy(first, found, value_bytes);
        assert_true(fabs(found[sums - 1] - exact) < 1e-4 * exact);
        assert_true(
            !memcmp(found, first,
                    sums * sizeof *found)); /* NOLINT(bugprone-suspicious-memory-comparison) */
    }
    ww_device_free(device, memory);
    ww_device_free(device, scratch);
    free(values);
    free(first);
    free(found);
}
