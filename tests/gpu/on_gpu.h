/* What the tests of algorithms on a GPU share. Those named small_* are quick enough for
 * compute-sanitizer. */
#ifndef WW_TESTS_GPU_ON_GPU_H
#define WW_TESTS_GPU_ON_GPU_H

#include "kernels/runtime/device/device.h"
#include "tests/gpu/gpu_main.h"
#include "tests/kernels/subject.h"

enum {
    MANY_LAUNCHES = 5000,
    PATTERN_BYTES = 251 << 16,
};

/* The first GPU, from a group's set-up to its tear-down. */
extern ww_device *gpu;
int open_gpu(void **state);
int close_gpu(void **state);

/* Under each algorithm that the GPU can run. */
void check_random_policies_on_gpu(const subject *algorithm, random_trials trials);

void *allocate_or_skip(size_t bytes);

/* Byte i is i % 251, for that many times PATTERN_BYTES. */
uint8_t *allocate_pattern(size_t repeats);

/* Against other memory of the GPU or, where that is NULL, against `value`. */
void assert_same_on_gpu(const void *actual, const void *expected, unsigned char value,
                        size_t bytes);

#endif
