/* The pauses between the polls of one look back, on a GPU and on the host. */
#ifndef WW_KERNELS_COMMON_DELAY_H
#define WW_KERNELS_COMMON_DELAY_H

#include <warpwatch/choices.h>

#include "kernels/runtime/device/portable.h"

enum {
    WW_MAX_DELAY_NS = 1 << 15
};

typedef struct {
    ww_u32 ns;
    ww_u32 seed; /* any value that differs between tiles */
} ww_delay;

WW_INLINE ww_u32 ww_delay_between(ww_delay *delay, ww_u32 low, ww_u32 high)
{
    delay->seed = delay->seed * 2654435761U + 12345U;
    return low + (delay->seed >> 16) * (high - low + 1) / (1U << 16);
}

/* The next pause, in ns. */
WW_INLINE ww_u32 ww_delay_next(ww_delay *delay, int algorithm)
{
    ww_u32 now = delay->ns;

    if (algorithm >= WW_EXPONENTIAL_BACKON)
        delay->ns = now / 2;
    else if (algorithm >= WW_EXPONENTIAL_BACKOFF && 2 * now <= WW_MAX_DELAY_NS)
        delay->ns = 2 * now;

    switch (algorithm) {
    case WW_NO_DELAY:
        return 0;
    case WW_EXPONENTIAL_BACKOFF_JITTER:
    case WW_EXPONENTIAL_BACKON_JITTER:
        return ww_delay_between(delay, 0, now);
    case WW_EXPONENTIAL_BACKOFF_JITTER_WINDOW:
        return ww_delay_between(delay, now, delay->ns);
    case WW_EXPONENTIAL_BACKON_JITTER_WINDOW:
        return ww_delay_between(delay, delay->ns, now);
    default:
        return now;
    }
}

#endif
