#include "kernels/runtime/host/host_device.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/text.h"
#include "kernels/runtime/host/host_facts.h"

enum {
    ALIGNMENT = 256,
    CACHE_LINE = 64,
    MAX_THREADS = 1024,
    MIN_BYTES_PER_THREAD = 1 << 17, /* less is done sooner than another thread wakes */
    MAX_FLUSH_BYTES = 64 << 20,     /* server CPUs report caches that would take too long */
};

typedef struct {
    ww_device device;
    ww_pool *pool;
    char *flush;
    uint64_t started_ns, stopped_ns;
} host_device;

void *ww_host_alloc(size_t bytes, ww_err *err)
{
    size_t available = ww_available_memory();
    void *memory = NULL;

    if (bytes > available)
        ww_err_set(err, WW_ERR_UNSUPPORTED, "cannot allocate %zu MiB: the host has %zu MiB free",
                   bytes >> 20, available >> 20);
    else if (posix_memalign(&memory, ALIGNMENT, WW_MAX(bytes, 1)))
        ww_err_set(err, WW_ERR_UNSUPPORTED, "cannot allocate %zu MiB on the host", bytes >> 20);
    return memory;
}

uint64_t ww_host_clock_ns(void)
{
    struct timespec now;

    clock_gettime(CLOCK_MONOTONIC, &now);
    return (uint64_t)now.tv_sec * 1000000000 + (uint64_t)now.tv_nsec;
}

double ww_host_clock_s(void)
{
    return (double)ww_host_clock_ns() / 1e9;
}

void ww_host_run(ww_device *device, uint64_t most, ww_pool_job job, void *context)
{
    uint64_t threads = WW_MIN(most, (uint64_t)device->info.processors);

    ww_pool_run(((host_device *)device)->pool, (int)WW_MAX(threads, 1), job, context);
}

static void *allocate(ww_device *device, size_t bytes, ww_err *err)
{
    void *memory = ww_host_alloc(bytes, err);

    (void)device;
    /* Touched at once, so that the next allocation sees what is really left. */
    return memory ? memset(memory, 1, bytes) : NULL;
}

static void release(ww_device *device, void *memory)
{
    (void)device;
    free(memory);
}

static int fill(ww_device *device, void *memory, unsigned char value, size_t bytes, ww_err *err)
{
    (void)device, (void)err;
    memset(memory, value, bytes);
    return 0;
}

typedef struct {
    char *to;
    const char *from;
    size_t bytes;
} copy_job;

static void copy_share(void *context, int thread, int threads)
{
    const copy_job *job = context;
    size_t begin = job->bytes * thread / threads, end = job->bytes * (thread + 1) / threads;

    if (begin < end)
        memcpy(job->to + begin, job->from + begin, end - begin);
}

static int copy(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err)
{
    (void)err;
    ww_host_run(device, bytes / MIN_BYTES_PER_THREAD, copy_share, &(copy_job){to, from, bytes});
    return 0;
}

static int compare(ww_device *device, const ww_comparison *what, size_t *offset, ww_err *err)
{
    const unsigned char *actual = what->actual, *expected = what->expected;
    unsigned char uniform[4096];

    (void)device, (void)err;
    memset(uniform, what->value, sizeof uniform);
    for (*offset = 0; *offset < what->bytes;) {
        size_t size = WW_MIN(sizeof uniform, what->bytes - *offset);
        const unsigned char *wanted = expected ? expected + *offset : uniform;

        if (memcmp(actual + *offset, wanted, size)) {
            while (actual[*offset] == *wanted++)
                ++*offset;
            break;
        }
        *offset += size;
    }
    return 0;
}

/* Stores by hand: memset would bypass the cache at this size. */
static void flush_share(void *context, int thread, int threads)
{
    const host_device *host = context;
    size_t bytes = host->device.info.cache_bytes;

    for (size_t at = bytes * thread / threads; at < bytes * (thread + 1) / threads;
         at += CACHE_LINE)
        host->flush[at]++;
}

static int start_timer(ww_device *device, ww_timer_mode mode, ww_err *err)
{
    host_device *host = (host_device *)device;

    if (mode.cold) {
        if (!host->flush && !(host->flush = allocate(device, device->info.cache_bytes, err)))
            return -1;
        ww_host_run(device, MAX_THREADS, flush_share, host);
    }
    host->started_ns = ww_host_clock_ns();
    return 0;
}

static int stop_timer(ww_device *device, ww_err *err)
{
    (void)err;
    ((host_device *)device)->stopped_ns = ww_host_clock_ns();
    return 0;
}

static int read_timer(ww_device *device, double *ns, ww_err *err)
{
    const host_device *host = (host_device *)device;

    (void)err;
    *ns = (double)(host->stopped_ns - host->started_ns);
    return 0;
}

static void close_host(ww_device *device)
{
    ww_pool_stop(((host_device *)device)->pool);
    free(((host_device *)device)->flush);
}

static const ww_device_ops ops = {
    .close = close_host,
    .alloc = allocate,
    .free = release,
    .transfer = copy,
    .fill = fill,
    .copy = copy,
    .compare = compare,
    .start_timer = start_timer,
    .stop_timer = stop_timer,
    .read_timer = read_timer,
};

/* The name includes the threads, since times on 2 and on 64 of one model are not one series. */
static void describe(int threads, ww_device_info *info)
{
    char *model = ww_cpu_model();
    long cache_bytes = sysconf(_SC_LEVEL3_CACHE_SIZE);

    snprintf(info->name, sizeof info->name, "%.200s (%d thread%s)", model, threads,
             ww_plural((size_t)threads));
    free(model);
    info->processors = threads;
    info->cache_bytes = cache_bytes > 0 ? WW_MIN(cache_bytes, MAX_FLUSH_BYTES) : MAX_FLUSH_BYTES;
}

ww_device *ww_device_open_host(int threads, ww_err *err)
{
    if (threads < 0 || threads > MAX_THREADS) {
        ww_err_set(err, WW_ERR_FAILED, "threads must be from 0 to %d, not %d", MAX_THREADS,
                   threads);
        return NULL;
    }
    host_device *host = ww_alloc(1, sizeof *host);

    host->device.ops = &ops;
    describe(threads ? threads : ww_usable_cpus(), &host->device.info);
    host->pool = ww_pool_start(host->device.info.processors, err);
    if (!host->pool) {
        free(host);
        return NULL;
    }
    return &host->device;
}
