/* It is as awkward as a GPU may be: warps run in random order and far ahead of each other, shared
 * memory starts as noise, and a bulk load spoils its destination at once but fills it only when
 * someone waits for it. So a missing barrier or wait shows as a wrong result. */
#include "tests/shim/fibers.h"

#include <sched.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <time.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/random.h"
#include "tests/shim/stacks.h"

enum {
    WARP = 32,
    BARRIERS = 16,
    MAX_LOADS = 16,
    STACK_BYTES = 64 << 10,
    SECONDS_TO_LIVE = 200,
};

typedef struct {
    unsigned arrived, generation;
} meeting;

typedef struct {
    shim_stack stack;
    const unsigned *awaited; /* it may run once this differs from `seen`; NULL at first */
    unsigned seen;
} fiber;

typedef struct {
    meeting meeting;
    unsigned long long values[2][WARP]; /* lanes may still read the previous exchange's */
} warp;

typedef struct {
    void *to;
    const void *from;
    unsigned bytes;
    unsigned long long *mbarrier;
} pending_load;

static _Thread_local struct {
    shim_kernel *kernel;
    void **args;
    shim_place place;
    fiber *fibers;
    warp *warps;
    meeting barriers[BARRIERS];
    pending_load loads[MAX_LOADS];
    unsigned load_count, running;
    shim_cluster *cluster;
    const char *stacks;
    size_t shared_bytes;
    time_t deadline;
    ww_random random;
} block;

static _Noreturn void refuse(const char *reason)
{
    fprintf(stderr, "shim: block %u, thread %u: %s\n", block.place.block.x, block.place.thread.x,
            reason);
    abort();
}

static void require(bool holds, const char *rule)
{
    if (!holds)
        refuse(rule);
}

static void await_change(const unsigned *value)
{
    fiber *self = &block.fibers[block.place.thread.x];

    self->awaited = value;
    self->seen = *value;
    shim_yield();
}

static void meet(meeting *at, unsigned threads)
{
    if (++at->arrived < threads) {
        await_change(&at->generation);
        return;
    }
    at->arrived = 0;
    at->generation++;
}

static const shim_place *place(void)
{
    return &block.place;
}

static void barrier(int id, unsigned threads)
{
    meet(&block.barriers[id], threads);
}

static const unsigned long long *exchange(unsigned long long value)
{
    warp *own = &block.warps[block.place.thread.x / WARP];
    unsigned long long *values = own->values[own->meeting.generation % 2];

    values[block.place.thread.x % WARP] = value;
    meet(&own->meeting, WARP);
    return values;
}

static void stall(void)
{
    if (!ww_random_below(&block.random, 32))
        usleep(2000);
}

static void pause_block(void)
{
    require(time(NULL) < block.deadline, "it polls for something that never comes");
    usleep(20);
}

static bool is_global(const void *pointer)
{
    return (uintptr_t)pointer - (uintptr_t)block.place.shared >= block.shared_bytes &&
           (uintptr_t)pointer - (uintptr_t)block.stacks >=
               (size_t)block.place.block_size.x * STACK_BYTES;
}

static void cluster_sync(void)
{
    unsigned blocks = block.place.cluster_blocks;

    barrier(0, block.place.block_size.x);
    if (!block.place.thread.x) {
        unsigned complete = (block.cluster->arrivals++ / blocks + 1) * blocks;

        while (block.cluster->arrivals < complete)
            pause_block();
        stall();
    }
    barrier(0, block.place.block_size.x);
}

static void *cluster_map(void *shared, unsigned rank)
{
    char *theirs = rank < block.place.cluster_blocks ? block.cluster->shared[rank] : NULL;

    require(theirs, "it reaches into a block that is not running in its cluster");
    return theirs + ((char *)shared - (char *)block.place.shared);
}

static void bulk_load(void *to, const void *from, unsigned bytes, unsigned long long *mbarrier)
{
    require(bytes && ((uintptr_t)to | (uintptr_t)from | bytes) % 16 == 0,
            "a bulk load is empty or unaligned");
    require(block.load_count < MAX_LOADS, "too many bulk loads are in flight");
    memset(to, 0xee, bytes);
    block.loads[block.load_count++] = (pending_load){to, from, bytes, mbarrier};
}

static void finish_loads(unsigned long long *mbarrier)
{
    for (unsigned i = block.load_count; i--;) {
        pending_load *load = &block.loads[i];

        if (load->mbarrier == mbarrier) {
            memcpy(load->to, load->from, load->bytes);
            *mbarrier += load->bytes;
            *load = block.loads[--block.load_count];
        }
    }
}

static void yield(void)
{
    block.fibers[block.place.thread.x].awaited = NULL;
    shim_yield();
}

static void run_fiber(void)
{
    static const shim_machine machine = {place,       barrier,   exchange,     stall,
                                         pause_block, refuse,    is_global,    cluster_sync,
                                         cluster_map, bulk_load, finish_loads, yield};

    block.kernel(&machine, block.args);
    block.running--;
}

/* Returns whether any lane could run. */
static bool step_warp(unsigned index)
{
    unsigned shuffle = (unsigned)ww_random_below(&block.random, WARP);
    bool moved = false;

    for (unsigned lane = 0; lane < WARP; lane++) {
        fiber *next = &block.fibers[index * WARP + (lane ^ shuffle)];

        if (!next->stack.function || (next->awaited && *next->awaited == next->seen))
            continue;
        block.place.thread.x = (unsigned)(next - block.fibers);
        shim_resume(&next->stack);
        moved = true;
    }
    return moved;
}

static void schedule(unsigned warps)
{
    for (block.deadline = time(NULL) + SECONDS_TO_LIVE; block.running; sched_yield()) {
        unsigned first = (unsigned)ww_random_below(&block.random, warps);
        bool moved = false;

        for (unsigned i = 0; i < warps; i++)
            for (uint64_t steps = 1 + ww_random_below(&block.random, 16);
                 steps && step_warp((first + i) % warps); steps--)
                moved = true;
        require(moved, "deadlock: every thread waits");
        require(time(NULL) < block.deadline, "it polls for something that never comes");
    }
    require(!block.load_count, "the block ended with a load in flight");
}

void shim_run_block(shim_kernel *kernel, const ww_launch *launch, unsigned index,
                    shim_cluster *cluster)
{
    unsigned threads = launch->block.x;
    char *stacks = mmap(NULL, (size_t)threads * STACK_BYTES, PROT_READ | PROT_WRITE,
                        MAP_PRIVATE | MAP_ANONYMOUS | MAP_NORESERVE, -1, 0);

    memset(&block, 0, sizeof block);
    block.place = (shim_place){{0},
                               {index},
                               {threads, 1, 1},
                               {launch->grid.x, 1, 1},
                               NULL,
                               WW_MAX(launch->cluster_blocks, 1)};
    require(threads % WARP == 0, "the shim needs whole warps");
    require(stacks != MAP_FAILED && !posix_memalign(&block.place.shared, 128, launch->shared_bytes),
            "out of memory");
    block.stacks = stacks;
    block.shared_bytes = launch->shared_bytes;
    block.kernel = kernel;
    block.args = launch->args;
    block.fibers = ww_alloc(threads, sizeof *block.fibers);
    block.warps = ww_alloc(threads / WARP, sizeof *block.warps);
    block.running = threads;
    block.random.state = index + 1000003ULL * launch->grid.x;
    for (size_t i = 0; i < launch->shared_bytes; i++)
        ((char *)block.place.shared)[i] = (char)ww_random_bits(&block.random);
    for (unsigned i = 0; i < threads; i++)
        block.fibers[i].stack =
            (shim_stack){run_fiber, stacks + (size_t)i * STACK_BYTES, STACK_BYTES};
    block.cluster = cluster;
    cluster->shared[index % block.place.cluster_blocks] = block.place.shared;
    schedule(threads / WARP);
    cluster->shared[index % block.place.cluster_blocks] = NULL;
    free(block.warps);
    free(block.fibers);
    free(block.place.shared);
    munmap(stacks, (size_t)threads * STACK_BYTES);
}
