/* Clocks for waiting. */
#ifndef WW_CORE_BASE_DEADLINE_H
#define WW_CORE_BASE_DEADLINE_H

#include <time.h>

/* For sem_timedwait and its relatives. Their variants with a monotonic clock need glibc 2.30, and
 * RHEL 8 has 2.28. */
static inline struct timespec ww_deadline(int seconds_from_now)
{
    struct timespec moment;

    clock_gettime(CLOCK_REALTIME, &moment);
    moment.tv_sec += seconds_from_now;
    return moment;
}

static inline double ww_monotonic_seconds(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + (double)now.tv_nsec * 1e-9;
}

#endif
