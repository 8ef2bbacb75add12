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

typedef void run_check(ww_device *device, const variant *tried, rle_input input, int launches,
                       ww_random *random);
run_check rle_check;

/* What other algorithms whose input has runs share with it. The caller frees the keys. */
char *make_keys(ww_type type, rle_input input, ww_random *random);
void check_run_edges(run_check *check, ww_device *device, const variant *tried, ww_random *random);
void check_random_runs(run_check *check, ww_device *device, const variant *tried, int most_blocks,
                       int launches, ww_random *random);

#define RUN_SUBJECT(name, algorithm, block_bytes, prepare, check)                                  \
    static void name##_edges(ww_device *device, const variant *tried, ww_random *random)           \
    {                                                                                              \
        check_run_edges(check, device, tried, random);                                             \
    }                                                                                              \
    static void name##_random(ww_device *device, const variant *tried, int most_blocks,            \
                              int launches, ww_random *random)                                     \
    {                                                                                              \
        check_random_runs(check, device, tried, most_blocks, launches, random);                    \
    }                                                                                              \
    const subject name = {&ww_##algorithm##_policy_type,                                           \
                          WW_I8,                                                                   \
                          WW_TYPE_COUNT,                                                           \
                          block_bytes,                                                             \
                          prepare,                                                                 \
                          name##_edges,                                                            \
                          name##_random}

#endif
