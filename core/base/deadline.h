/* For the waits of threads. */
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

#endif
