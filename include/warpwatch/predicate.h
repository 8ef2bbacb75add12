/* A test of one item, for the algorithms that select and partition. */
#ifndef WARPWATCH_PREDICATE_H
#define WARPWATCH_PREDICATE_H

#include <warpwatch/types.h>

#include <stdbool.h>

WW_BEGIN_API

/* How an item is compared with the bound, as C does it: a NaN passes only WW_NOT_EQUAL. */
typedef enum {
    WW_LESS,
    WW_LESS_OR_EQUAL,
    WW_GREATER,
    WW_GREATER_OR_EQUAL,
    WW_EQUAL,
    WW_NOT_EQUAL,
    WW_CUSTOM,
} ww_relation;

typedef struct {
    ww_relation relation;
    ww_value bound; /* in the member of the items' type; another bound needs no other kernel */

    /* For WW_CUSTOM on a GPU: a CUDA C++ expression of `x` and `bound`, which have the type `T`,
     * such as "x % bound == 0". It may be evaluated for values that are not in the input. */
    const char *expression;

    /* For WW_CUSTOM on the host and in the reference. Several threads call it at once. */
    bool (*function)(const void *item, const ww_value *bound);
} ww_predicate;

WW_END_API

#endif
