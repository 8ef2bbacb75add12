/* Clocks for waiting. */
#ifndef WW_CORE_BASE_DEADLINE_H
#define WW_CORE_BASE_DEADLINE_H

#include <time.h>

static inline struct timespec ww_deadline(clockid_t clock, int seconds_from_now)
{
    struct timespec moment;

    clock_gettime(clock, &moment);
    moment.tv_sec += seconds_from_now;
    return moment;
}

static inline double ww_monotonic_seconds(void)
{
    struct timespec now = ww_deadline(CLOCK_MONOTONIC, 0);

    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
