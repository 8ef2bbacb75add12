/* The cases that three_way_partition must get right on every device. */
#ifndef WW_TESTS_KERNELS_PARTITION_CASES_H
#define WW_TESTS_KERNELS_PARTITION_CASES_H

#include <warpwatch/three_way_partition.h>

#include "tests/kernels/subject.h"

/* A variant's options choose the two relations. */
extern const subject partition_subject;

enum {
    RELATIONS = WW_CUSTOM + 1,
    ANY_PARTS = -1,
};

#define PARTITION_OPTIONS(first, second) ((first) + RELATIONS * (second))

/* WW_CUSTOM gets an expression, and a function that agrees with it. */
ww_predicate predicate_of(ww_type type, ww_relation relation);

typedef struct {
    uint64_t items;
    int only_part; /* that gets every item, if the relations allow that; or ANY_PARTS */
    size_t skew;   /* of the input, in items from an aligned address */
} partition_input;

void partition_check(ww_device *device, const variant *tried, partition_input input, int launches,
                     ww_random *random);

#endif
