/* The inside of a ww_state: one round of one state, in a worker. */
#ifndef WW_BENCH_WORKER_STATE_H
#define WW_BENCH_WORKER_STATE_H

#include <warpwatch/bench.h>

#include "bench/common/method.h"
#include "bench/worker/stopping.h"
#include "kernels/runtime/device/device.h"

/* The state under one set of parameters. */
typedef struct {
    const ww_bench_policy *row;
    const char *name;
    json_t *ids;  /* of the policies that have these parameters */
    void *policy; /* NULL if it has no fields */
    void *data;
    json_t *params;
    json_t *metrics; /* as in a result, each with one value; NULL for none */
    char *code_hash;
    json_t *kernels;           /* only in a worker that records them */
    unsigned repeats;          /* of the work in a launch; 0 counts as 1 */
    void *copy_from, *copy_to; /* for the copy ceiling */
    uint64_t bytes;            /* 0 for the state's */
    double flops;              /* likewise */
    bool is_prepared, is_skipped;
    bool synchronizes; /* as found while sampling */
    double launch_s;   /* how long its latest untimed launch took to finish */

    ww_stopping samples;
    ww_samples throttled;
    const char *stop_reason; /* NULL while it wants more samples */
    double spent_s;
    double clock_sum_mhz;
    int clock_readings;
} ww_trial;

typedef struct {
    char *name;
    char *memory; /* after its first guard */
    size_t bytes;
    bool is_output;
    unsigned char guard;   /* its own, or an overrun could copy one guard onto another unseen */
    const ww_trial *owner; /* NULL if all share it */
    void *expected;        /* in device memory; of an input, what it held before any launch */
    size_t expected_count, item_size;
} ww_buffer;

typedef enum {
    WW_TIMER_OFF,       /* this launch is not a sample */
    WW_TIMER_RECORDING, /* nor is this one: what it would time is recorded */
    WW_TIMER_READY,
    WW_TIMER_RUNNING,
    WW_TIMER_STOPPED,
} ww_timer_phase;

struct ww_state {
    const ww_benchmark *benchmark;
    json_t *axes;
    bool hot;
    ww_method method; /* this round's share */
    ww_device *device;
    void *data;

    uint64_t items, bytes;
    double flops;
    json_t *metrics; /* those of every trial */
    ww_type type;
    bool has_items, has_type;
    bool is_set_up; /* which fixes those */
    bool has_reference;
    json_t *environment;

    struct {
        ww_trial *at;
        size_t count;
    } trials;
    ww_trial *trial; /* the current one, if any */
    struct {
        ww_buffer *at;
        size_t count;
    } buffers;
    struct {
        void **at;
        size_t count;
    } temporaries;

    ww_timer_phase timer;
    double gate_s; /* of the sample that is being taken */
    ww_err misuse; /* the first mistake of the running hook; an empty message if none */
};

/* Its type starts as the value on its first type axis. */
ww_state *ww_state_new(ww_device *device, const ww_benchmark *benchmark, json_t *axes, bool hot);

/* NULL for a size of 0, so that a forgotten size fails at once. */
void *ww_hook_data(size_t size);

/* Makes the running hook fail with this error, whatever it returns. Returns -1. */
int ww_state_misused(ww_state *state, const ww_err *err);

/* Calls a hook, unless it is NULL, for `trial`, which may be NULL. */
int ww_state_call(ww_state *state, ww_trial *trial, ww_hook hook, ww_err *err);

/* These call the trial's `reset` and `launch`. */
int ww_state_reset(ww_state *state, ww_trial *trial, ww_err *err);
int ww_state_launch(ww_state *state, ww_trial *trial, ww_err *err);

/* Frees the trials, and the buffers that they own. */
void ww_state_drop_trials(ww_state *state);
void ww_state_free(ww_state *state);

#endif
