/* The cooperative algorithms for a team of threads.
 *
 * Protocol: each rank writes its part of a shared buffer, all pass a barrier, and those that need
 * the others' parts read them. A whole array is not collected anywhere: each rank writes its slice
 *   straight into the receivers' outputs.
 * Reuse: two buffers alternate. One is written again only after the barrier of the other, which no
 *   rank reaches before it has finished reading. */
#include <warpwatch/team.h>

#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "kernels/cooperative/serial.h"
#include "kernels/runtime/host/host_device.h"

enum {
    MAX_RANKS = 4096
};

struct ww_team {
    int ranks, most_items;
    pthread_barrier_t barrier;
    int *phases;      /* which buffer each rank writes next */
    uint64_t *memory; /* the two buffers, and then a slice for each rank */
};

/* One rank's call. */
typedef struct {
    ww_team *team;
    int rank;
    ww_coop_task task;
    ww_result_policy policy;
    size_t items, item_size;
} call;

ww_team *ww_team_create(int ranks, int most_items_per_rank, ww_err *err)
{
    if (ranks < 1 || ranks > MAX_RANKS || most_items_per_rank < 1) {
        ww_err_set(err, WW_ERR_FAILED,
                   "a team needs 1 to %d ranks and at least 1 item for each, not %d and %d",
                   MAX_RANKS, ranks, most_items_per_rank);
        return NULL;
    }
    uint64_t *memory = ww_host_alloc(3 * sizeof *memory * ranks * most_items_per_rank, err);
    if (!memory)
        return NULL;
    ww_team *team = ww_alloc(1, sizeof *team);
    *team = (ww_team){ranks, most_items_per_rank, .phases = ww_alloc((size_t)ranks, sizeof(int)),
                      .memory = memory};
    pthread_barrier_init(&team->barrier, NULL, (unsigned)ranks);
    return team;
}

void ww_team_free(ww_team *team)
{
    if (!team)
        return;
    pthread_barrier_destroy(&team->barrier);
    free(team->phases);
    free(team->memory);
    free(team);
}

static uint64_t *area(const ww_team *team, int index)
{
    return team->memory + (size_t)index * team->ranks * team->most_items;
}

/* The buffer that this rank may write its part of. */
static void *open_buffer(const call *c)
{
    return area(c->team, c->team->phases[c->rank]);
}

/* Waits until all have written the open buffer, and rephases it. */
static const void *meet(const call *c)
{
    const void *buffer = open_buffer(c);

    c->team->phases[c->rank] ^= 1;
    pthread_barrier_wait(&c->team->barrier);
    return buffer;
}

static void *own_slice(const call *c)
{
    return area(c->team, 2) + (size_t)c->rank * c->team->most_items;
}

static bool receives(const call *c, int rank)
{
    return c->policy.result != WW_RETURNED_TO || c->policy.rank == rank;
}

/* Rephases every rank's total. */
static const void *post_total(const call *c, ww_coop_operation operation, const void *items)
{
    size_t size = operation == WW_COOP_ANY_OF ? sizeof(bool) : c->item_size;

    ww_serial_reduce(operation, c->task.type, items, c->items,
                     (char *)open_buffer(c) + c->rank * size);
    return meet(c);
}

/* Every receiver combines the same totals in the same order, so all get the same bits. */
static void reduce(const call *c, const void *items, void *out)
{
    ww_coop_operation operation = c->task.operation;
    const void *totals = post_total(c, operation, items);

    if (receives(c, c->rank))
        ww_serial_reduce(operation, operation == WW_COOP_ANY_OF ? WW_U8 : c->task.type, totals,
                         (size_t)c->team->ranks, out);
}

static void scan(const call *c, const void *items, void *slice)
{
    const void *totals = post_total(c, WW_COOP_SUM, items);
    void *before = c->rank ? own_slice(c) : NULL; /* read before the slice is written */

    if (before)
        ww_serial_reduce(WW_COOP_SUM, c->task.type, totals, (size_t)c->rank, before);
    ww_serial_scan(c->task.operation, c->task.type, before, items, c->items, slice);
}

/* This rank's slice of the merger of two sorted runs of `run` keys each, or fewer at the end. */
static void merge_slice(const call *c, const uint64_t *keys, size_t run, uint64_t *slice)
{
    size_t start = c->rank * c->items, count = c->team->ranks * c->items;
    size_t first = start - start % (2 * run), middle = WW_MIN(first + run, count);
    size_t end = WW_MIN(middle + run, count), both = middle + start; /* left + right */
    size_t left = both > first + end ? both - end : first, limit = WW_MIN(start, middle);

    while (left < limit) {
        size_t probe = (left + limit) / 2;

        if (keys[probe] <= keys[both - probe - 1])
            left = probe + 1;
        else
            limit = probe;
    }
    for (size_t i = 0, right = both - left; i < c->items; i++) {
        bool takes_left = right == end || (left < middle && keys[left] <= keys[right]);

        slice[i] = keys[takes_left ? left++ : right++];
    }
}

static void sort(const call *c, const void *items, void *slice)
{
    size_t count = c->team->ranks * c->items;

    ww_serial_sort(c->task.type, items, c->items, own_slice(c));
    for (size_t run = c->items; run < count; run *= 2) {
        memcpy((uint64_t *)open_buffer(c) + c->rank * c->items, own_slice(c),
               c->items * sizeof(uint64_t));
        merge_slice(c, meet(c), run, own_slice(c));
    }
    ww_items_from_keys(c->task.type, own_slice(c), c->items, slice);
}

static void hand_to_receivers(const call *c, const void *slice, void *out)
{
    size_t bytes = c->items * c->item_size;

    ((void **)open_buffer(c))[c->rank] = out;
    void *const *outputs = meet(c);
    for (int rank = 0; rank < c->team->ranks; rank++)
        if (receives(c, rank))
            memcpy((char *)outputs[rank] + c->rank * bytes, slice, bytes);
    meet(c);
}

int ww_team_call(ww_team *team, int rank, const ww_coop_task *task, const ww_result_policy *policy,
                 const void *items, void *out, ww_err *err)
{
    if (ww_coop_check(task, team->ranks, policy, err))
        return -1;
    if (task->items_per_rank > team->most_items)
        return WW_FAIL(err, "the team was made for %d items for each rank, not %d",
                       team->most_items, task->items_per_rank);
    if (rank < 0 || rank >= team->ranks)
        return WW_FAIL(err, "the caller's rank must be from 0 to %d, not %d", team->ranks - 1,
                       rank);
    call c = {team, rank, *task, *policy, (size_t)task->items_per_rank, ww_type_size(task->type)};
    void *slice = policy->result == WW_DISTRIBUTED ? out : own_slice(&c);

    if (!WW_COOP_GIVES_ARRAY(task->operation)) {
        reduce(&c, items, out);
        return 0;
    }
    if (task->operation == WW_COOP_SORT)
        sort(&c, items, slice);
    else
        scan(&c, items, slice);
    if (policy->result != WW_DISTRIBUTED)
        hand_to_receivers(&c, slice, out);
    return 0;
}
