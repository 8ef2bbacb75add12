/* A test bed: the memory of one call, with every output beside what the reference wrote. */
#ifndef WW_TESTS_KERNELS_BED_H
#define WW_TESTS_KERNELS_BED_H

#include <warpwatch/device.h>

#include "core/base/random.h"
#include "tests/support/test.h"

typedef struct {
    const char *name;
    char *memory, *expected; /* on the device and on the host, each with margins */
    size_t start, bytes;
} bed_region;

/* Set the first two members, and leave the rest zero. */
typedef struct {
    ww_device *device;
    ww_random *random;
    struct {
        bed_region *at;
        size_t count;
    } outputs;
    struct {
        void **at;
        size_t count;
    } allocations;
    bed_region scratch;
} test_bed;

/* A copy on the device that starts `skew` bytes past an aligned address. It ends with its
 * allocation, so that a sanitizer sees a read beyond it. */
void *bed_input(test_bed *bed, const void *contents, size_t bytes, size_t skew);

/* Poisoned memory at a random multiple of `alignment`. The reference writes to `*expected`. */
void *bed_output(test_bed *bed, const char *name, size_t alignment, size_t bytes, void **expected);
void *bed_scratch(test_bed *bed, size_t bytes);

typedef int bed_launch(ww_device *device, const void *args, const void *policy, ww_err *err);

/* Unless it is NULL, bed_run has it make each launch. */
extern int (*bed_launcher)(bed_launch *launch, ww_device *device, const void *args,
                           const void *policy, ww_err *err);

/* Launches that often on the same scratch memory. Each time the outputs must equal the reference's
 * bit for bit, with nothing written around them. Then frees the bed. `what` describes the case. */
void bed_run(test_bed *bed, bed_launch *launch, const void *args, const void *policy, int launches,
             const char *what);

#endif
