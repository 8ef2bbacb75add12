/* The list of algorithms, by which a file of tunings finds its policy type. */
#include <warpwatch/rle_encode.h>

#include "kernels/runtime/policy.h"

const ww_policy_type *const ww_policy_types[] = {&ww_rle_policy_type, NULL};
