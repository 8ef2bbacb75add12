/* The cases that rle_encode must get right on every device. */
#ifndef WW_TESTS_KERNELS_RLE_CASES_H
#define WW_TESTS_KERNELS_RLE_CASES_H

#include <warpwatch/rle_encode.h>

#include "tests/kernels/subject.h"

/* A variant's options choose the type of the lengths. */
extern const subject rle_subject;

typedef struct {
    uint64_t items;
    uint64_t max_run; /* lengths are uniform from 1 to this; 0 for one run of everything */
    size_t skew;      /* of the input, in items from an aligned address */
} rle_input;

void rle_check(ww_device *device, const variant *tried, rle_input input, int launches,
               ww_random *random);

#endif
