#include "kernels/common/delay_policy.h"

const char *const ww_delay_algorithm_names[] = {
    "no_delay",
    "fixed_delay",
    "exponential_backoff",
    "exponential_backoff_jitter",
    "exponential_backoff_jitter_window",
    "exponential_backon",
    "exponential_backon_jitter",
    "exponential_backon_jitter_window",
    NULL,
};
