/* The inside of a device: one table of operations for each kind. */
#ifndef WW_KERNELS_RUNTIME_DEVICE_DEVICE_H
#define WW_KERNELS_RUNTIME_DEVICE_DEVICE_H

#include <warpwatch/kernel.h>
#include <warpwatch/policy.h>

#include "core/base/hash.h"

typedef enum {
    WW_KERNEL_PENDING,
    WW_KERNEL_LOADED,
    WW_KERNEL_FAILED,
} ww_kernel_status;

struct ww_kernel {
    char *source, *entry;
    ww_kernel_status status;
    ww_err error; /* once it has failed */
    struct ww_kernel *next;

    /* Set by the `load` operation. */
    void *module, *function;
    int max_threads;
    size_t static_shared_bytes;
    size_t shared_bytes; /* what it asks for by the module's ww_shared_bytes, if it has one */
    ww_hash code_hash;
};

typedef struct {
    bool cold; /* overwrite the last-level cache first */

    /* Hold the stream until the timer is stopped, so that queueing is not timed, but for at most
     * this long. With 0 it is not held. */
    double gate_s;
} ww_timer_mode;

/* 0 for what is unknown. */
typedef struct {
    unsigned sm_mhz, max_sm_mhz;
    bool held_back; /* by thermal or power throttling */
} ww_clock_reading;

/* Looks in `actual` for a byte that differs from `expected`'s or, where that is NULL, from `value`.
 */
typedef struct {
    const void *actual, *expected;
    unsigned char value;
    size_t bytes;
} ww_comparison;

typedef struct {
    void (*close)(ww_device *device);
    void *(*alloc)(ww_device *device, size_t bytes, ww_err *err);
    void (*free)(ww_device *device, void *memory);

    /* Between host and device memory, either way, after the queued work. */
    int (*transfer)(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err);
    int (*fill)(ww_device *device, void *memory, unsigned char value, size_t bytes, ww_err *err);

    /* The fastest plain copy between two allocations. */
    int (*copy)(ww_device *device, void *to, const void *from, size_t bytes, ww_err *err);

    /* Sets `offset` to the first difference, or to the size if there is none. */
    int (*compare)(ww_device *device, const ww_comparison *what, size_t *offset, ww_err *err);

    /* One sample. `read_timer` waits for the work. It must follow a start that succeeded, even if
     * the timer was never stopped. It gives NAN if the gate ran out of time. */
    int (*start_timer)(ww_device *device, ww_timer_mode mode, ww_err *err);
    int (*stop_timer)(ww_device *device, ww_err *err);
    int (*read_timer)(ww_device *device, double *ns, ww_err *err);

    /* The rest is NULL on the host. */
    int (*synchronize)(ww_device *device, ww_err *err);  /* waits for every stream */
    int (*renew_stream)(ww_device *device, ww_err *err); /* with a new one that the device owns */
    ww_clock_reading (*read_clock)(ww_device *device);

    int (*load)(ww_device *device, ww_kernel *kernel, ww_err *err); /* from any thread */
    void (*unload)(ww_device *device, ww_kernel *kernel);
    int (*occupancy)(ww_device *device, const ww_kernel *kernel, const ww_launch *launch,
                     int *blocks_per_sm, ww_err *err);
    int (*launch)(ww_device *device, const ww_kernel *kernel, const ww_launch *launch, ww_err *err);
} ww_device_ops;

/* The first member of each kind's own struct, which comes from ww_alloc. */
struct ww_device {
    const ww_device_ops *ops;
    ww_device_info info;
    void *stream;
    ww_selector selector;
    void *selector_context;
    ww_kernel *kernels;
    bool keeps_streams;   /* the streams that it has made are never destroyed */
    bool defers_loading;  /* ww_device_kernel leaves new kernels for ww_device_load_pending */
    ww_hash *launch_hash; /* unless NULL, ww_device_launch adds each kernel's code to it */
};

/* Compiles and loads the pending kernels in parallel. One that fails says so when it is next used.
 */
void ww_device_load_pending(ww_device *device);

/* Fails as WW_ERR_UNSUPPORTED unless the GPU can launch clusters of this many blocks. */
int ww_device_check_clusters(const ww_device *device, unsigned blocks, ww_err *err);

/* Does nothing on the host. */
int ww_device_renew_stream(ww_device *device, ww_err *err);

#endif
