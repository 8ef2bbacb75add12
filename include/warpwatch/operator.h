/* How the algorithms that scan and reduce combine two items. */
#ifndef WARPWATCH_OPERATOR_H
#define WARPWATCH_OPERATOR_H

#include <warpwatch/types.h>

WW_BEGIN_API

/* The result has the items' type, and integer sums wrap around. A floating-point sum has the same
 * bits on every run with one policy on one model of device, but is not added from left to right.
 * The minimum and the maximum ignore a NaN unless there is nothing else, and -0.0 is less than 0.0.
 */
typedef enum {
    WW_SUM,
    WW_MINIMUM,
    WW_MAXIMUM,
} ww_operator;

WW_END_API

#endif
