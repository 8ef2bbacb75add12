#include "tests/gpu/on_gpu.h"

#include <stdlib.h>

ww_device *gpu;

int open_gpu(void **state)
{
    ww_err err;

    (void)state;
    gpu = ww_device_open_gpu(0, &err);
    assert_ok(!gpu, &err);
    return 0;
}

int close_gpu(void **state)
{
    (void)state;
    ww_device_close(gpu);
    return 0;
}

void check_random_policies_on_gpu(const subject *algorithm, random_trials trials)
{
    for (ww_algorithm wanted = WW_LOOKBACK; wanted <= WW_LOOKAHEAD; wanted++)
        if (can_run(algorithm, gpu, wanted))
            check_random_policies(algorithm, gpu, wanted, trials);
}

void *allocate_or_skip(size_t bytes)
{
    ww_err err;
    void *memory = ww_device_alloc(gpu, bytes, &err);

    if (!memory && err.kind == WW_ERR_UNSUPPORTED)
        skip();
    assert_ok(!memory, &err);
    return memory;
}

uint8_t *allocate_pattern(size_t repeats)
{
    uint8_t *memory = allocate_or_skip(repeats * PATTERN_BYTES),
            *pattern = ww_alloc(PATTERN_BYTES, 1);
    ww_err err;

    for (size_t i = 0; i < PATTERN_BYTES; i++)
        pattern[i] = i % 251;
    for (size_t i = 0; i < repeats; i++)
        assert_ok(ww_device_upload(gpu, memory + i * PATTERN_BYTES, pattern, PATTERN_BYTES, &err),
                  &err);
    free(pattern);
    return memory;
}

void assert_same_on_gpu(const void *actual, const void *expected, unsigned char value, size_t bytes)
{
    size_t offset;
    ww_err err;

    assert_ok(
        gpu->ops->compare(gpu, &(ww_comparison){actual, expected, value, bytes}, &offset, &err),
        &err);
    assert_int_equal(offset, bytes);
}
