/* The protocols of lookback.cuh and lookahead.cuh, whose reasons for progress hold here too.
 * Ordering: totals are written once, before a release store of the state that announces them.
 * Rounding: totals are combined from left to right, so their bits do not depend on timing. */
#include "kernels/common/host_protocols.h"

#include <sched.h>
#include <stdatomic.h>

#include "core/base/alloc.h"
#include "kernels/common/delay.h"
#include "kernels/common/tile_policy.h"
#include "kernels/common/values.h"
#include "kernels/runtime/host/host_device.h"

enum {
    EMPTY,
    LOCAL,
    PREFIX
};

enum {
    POLLS_BEFORE_YIELD = 64
};

typedef struct {
    _Alignas(WW_HOST_STATUS_BYTES) atomic_int state;
    ww_total own, through_own;
} tile_status;

typedef struct {
    const ww_tile_policy *policy;
    const ww_tile_params *params;
    const ww_host_work *work;
    atomic_ullong *next_tile;
    tile_status *statuses;
    ww_total all;
} pass;

static ww_total identity(const pass *p)
{
    return (ww_total){0, ww_identity(p->work->total.type, p->work->total.op)};
}

static ww_total combine(const pass *p, ww_total a, ww_total b)
{
    ww_total_kind kind = p->work->total;

    return (ww_total){a.count + b.count, kind.is_segmented && b.count
                                             ? b.value
                                             : ww_combine(kind.type, kind.op, a.value, b.value)};
}

/* A sleep would last tens of microseconds, whatever was asked. */
static void pause_ns(unsigned ns)
{
    if (ns)
        for (uint64_t until = ww_host_clock_ns() + ns; ww_host_clock_ns() < until;)
            continue;
}

static int wait_for(const tile_status *status, ww_delay *delay, ww_delay_algorithm algorithm)
{
    for (unsigned polls = 1;; polls++) {
        int state = atomic_load_explicit(&status->state, memory_order_acquire);

        if (state != EMPTY)
            return state;
        pause_ns(ww_delay_next(delay, algorithm));
        if (polls % POLLS_BEFORE_YIELD == 0) /* its thread may be waiting for this CPU */
            sched_yield();
    }
}

static ww_host_tile tile_at(const pass *p, ww_u64 index)
{
    ww_u64 items = (ww_u64)ww_tile_policy_items(p->policy);

    return (ww_host_tile){index * items, WW_MIN((index + 1) * items, p->params->items)};
}

static void count_and_publish(const pass *p, ww_u64 index)
{
    ww_host_tile tile = tile_at(p, index);

    p->statuses[index].own = p->work->count(p->work->args, &tile);
    atomic_store_explicit(&p->statuses[index].state, LOCAL, memory_order_release);
}

static void emit(pass *p, ww_u64 index, ww_total before)
{
    ww_host_tile tile = tile_at(p, index);

    tile.own = p->statuses[index].own;
    tile.before = before;
    p->work->emit(p->work->args, &tile);
    if (index + 1 == p->params->tiles)
        p->all = combine(p, before, tile.own);
}

static ww_total look_back(const pass *p, ww_u64 index)
{
    const ww_delay_policy *policy = &p->policy->lookback.lookback_delay;
    ww_delay delay = {(ww_u32)policy->ns, (ww_u32)index};
    ww_total before = identity(p);

    pause_ns(index ? (unsigned)policy->l2_write_latency : 0);
    ww_u64 first = index;
    while (first && wait_for(&p->statuses[first - 1], &delay, policy->algorithm) != PREFIX)
        first--;
    if (first)
        before = p->statuses[first - 1].through_own;
    for (; first < index; first++)
        before = combine(p, before, p->statuses[first].own);
    return before;
}

static void run_lookback(void *context, int thread, int threads)
{
    pass *p = context;

    (void)thread, (void)threads;
    for (ww_u64 index; (index = atomic_fetch_add(p->next_tile, 1)) < p->params->tiles;) {
        tile_status *status = &p->statuses[index];

        count_and_publish(p, index);
        ww_total before = look_back(p, index);
        status->through_own = combine(p, before, status->own);
        atomic_store_explicit(&status->state, PREFIX, memory_order_release);
        emit(p, index, before);
    }
}

static void run_lookahead(void *context, int thread, int threads)
{
    pass *p = context;
    const ww_lookahead_policy *policy = &p->policy->lookahead;
    ww_delay delay = {(ww_u32)policy->poll_ns};
    ww_total before = identity(p);
    ww_u64 uncounted = (ww_u64)thread, unread = 0;

    for (ww_u64 index = uncounted; index < p->params->tiles; index += threads) {
        ww_u64 horizon =
            WW_MIN(index + (ww_u64)policy->tiles_ahead * threads + 1, p->params->tiles);

        for (; uncounted < horizon; uncounted += threads)
            count_and_publish(p, uncounted);
        for (; unread < index; unread++) {
            wait_for(&p->statuses[unread], &delay, WW_FIXED_DELAY);
            before = combine(p, before, p->statuses[unread].own);
        }
        emit(p, index, before);
    }
}

ww_total ww_host_pass(ww_device *device, const ww_tile_policy *policy, const ww_tile_params *params,
                      const ww_host_work *work)
{
    pass p = {policy, params, work, params->scratch,
              (tile_status *)((char *)params->scratch + WW_SCRATCH_HEADER_BYTES)};

    ww_host_run(device, params->tiles,
                policy->algorithm == WW_LOOKBACK ? run_lookback : run_lookahead, &p);
    return p.all;
}
