/* The benchmark harness (docs/writing-benchmarks.md). A program describes its benchmarks in tables
 * and hands them to ww_bench_main, which gives it the command line of warpwatch-bench. */
#ifndef WARPWATCH_BENCH_H
#define WARPWATCH_BENCH_H

#include <warpwatch/better.h>
#include <warpwatch/kernel.h>
#include <warpwatch/policy.h>
#include <warpwatch/role.h>

WW_BEGIN_API

/* One benchmark with one value on each axis, on one device, under the current policy. */
typedef struct ww_state ww_state;

/* `data` is the benchmark's own memory for this state. Returns 0, or -1 with `err` filled: by
 * WW_SKIP for a result that is skipped, or else for one that has failed. */
typedef int (*ww_hook)(ww_state *state, void *data, ww_err *err);

#define WW_SKIP(err, ...) WW_FAIL_AS(err, WW_ERR_UNSUPPORTED, __VA_ARGS__)

typedef enum {
    WW_AXIS_INT,
    WW_AXIS_POW2, /* integers that are declared by their exponents, and shown so */
    WW_AXIS_FLOAT,
    WW_AXIS_STRING,
    WW_AXIS_TYPE,
} ww_axis_kind;

/* Values are written as for -a: "8", "[I32,F32]", "[16:28:4]". A table ends with a zeroed row. */
typedef struct {
    const char *name;
    ww_axis_kind kind;
    const char *values;
    const char *quick_values; /* for --quick; NULL for the same */
} ww_axis;

typedef enum {
    WW_ON_ANY,
    WW_ON_GPU,
    WW_ON_HOST,
} ww_runs_on;

/* A table ends with a zeroed row. */
typedef struct {
    const char *name;

    /* Its fields, such as "threads=256,unroll=4". A field that is left out has its value in the
     * table's first row. For a policy type with algorithms the selector supplies it instead, from
     * the tuning of the algorithm that the policy is named after, or else from the best tuning. */
    const char *fields;

    ww_role role;
    ww_runs_on runs_on; /* elsewhere it is left out, unless it is asked for */

    /* A policy with a `launch` of its own has no fields, and uses only these hooks. */
    ww_hook prepare, launch, release;

    bool on_request; /* it runs only when --policy names it */
} ww_bench_policy;

/* Only `name` and `launch` are required. The hooks are called in this order. */
typedef struct {
    const char *name;
    const char *description;
    ww_runs_on runs_on;
    const ww_axis *axes;
    const ww_bench_policy *policies; /* NULL for one, called "default" */
    const ww_policy_type *policy_type;
    size_t data_size;        /* of the hooks' `data`, which starts zeroed */
    size_t policy_data_size; /* of ww_state_policy_data, likewise */

    bool synchronizes;  /* `launch` waits for the GPU; this saves the time to find that out */
    bool timed_by_hand; /* `launch` calls ww_state_start_timer and ww_state_stop_timer, once */

    ww_hook set_up;    /* for each state in each round: allocates and fills the buffers */
    ww_hook prepare;   /* for each policy: asks for its kernels and its scratch memory */
    ww_hook reference; /* in the first round: calls ww_state_expect */
    ww_hook launch;    /* the work that is timed */
    ww_hook check;     /* in the first round, after a finished launch: fails if it is wrong */
    ww_hook release;   /* for each policy that was prepared; not after a fault */
    ww_hook tear_down; /* after a `set_up` that succeeded; not after a fault */

    /* Estimates the nanoseconds of one launch, which --shard uses to balance the shards. It may
     * read only the axes, since the state has no device yet. The default is the time to copy as
     * many items as the largest value on an axis of powers of two, or else on an axis of
     * integers. */
    double (*launch_ns)(ww_state *state);

    /* Called outside the timer, before each sample and each untimed launch of every policy but a
     * ceiling. It restores what `launch` changes, or tells a library of a new stream. */
    ww_hook reset;

    /* For a library that remembers the streams that it has seen, as a caching allocator does: those
     * that the harness has finished with are not destroyed. */
    bool keeps_streams;
} ww_benchmark;

/* Returns the exit code. Each round is measured by running the program again, so the code before
 * this call runs in every round, and must produce the same benchmarks each time. */
int ww_bench_main(const ww_benchmark *benchmarks, size_t count, int argc, char **argv);

/* As ww_bench_main, for a program that something else runs, such as an interpreter. `argv` has the
 * program's name and the harness's options, and `worker_command`, up to a NULL, starts the program
 * again. This returns in a worker too, and the caller must then exit with the code. */
int ww_bench_run(const ww_benchmark *benchmarks, size_t count, int argc, char **argv,
                 char **worker_command);

/* A program that uses CUDA before either of those calls this first. Otherwise, the kernels that it
 * has loaded by then are recorded without their machine code. */
void ww_bench_init(void);

/* The value on an axis. Asking for one that is absent, or of another kind, fails the hook. */
int64_t ww_state_int(ww_state *state, const char *axis);
double ww_state_float(ww_state *state, const char *axis);
const char *ww_state_string(ww_state *state, const char *axis);
ww_type ww_state_type(ww_state *state, const char *axis);

ww_device *ww_state_device(const ww_state *state);

/* The stream for the work. It changes between launches, so ask each time. */
void *ww_state_stream(const ww_state *state);

/* Call these in `set_up`. They give the items that one launch handles, and the bytes that it reads
 * plus those that it writes. `prepare` may give the bytes for its policy; a policy without any then
 * has those of the first. */
void ww_state_set_items(ww_state *state, uint64_t items);
void ww_state_set_bytes(ww_state *state, uint64_t bytes);

/* Gives the floating-point operations of one launch, in the same way as the bytes. Their rate
 * follows from the time, so it is shown as the metric `flops`, and not judged. */
void ww_state_set_flops(ww_state *state, double flops);

/* Call this in `set_up`. For a policy type with algorithms, the selector chooses a tuning by this
 * type and the number of items. */
void ww_state_set_type(ww_state *state, ww_type type);

/* Adds to the run's environment, such as the version of a library. */
void ww_state_set_environment(ww_state *state, const char *key, const char *value);

/* These allocate device memory between guard bytes, which is freed with the state. `contents` is in
 * host memory, or NULL. Policies must not change an input that they share. An output is filled with
 * a poison byte before each checked launch, so use outputs for temporary storage too. A buffer that
 * `prepare` allocates belongs to that policy. */
void *ww_state_input(ww_state *state, const char *name, const void *contents, size_t bytes,
                     ww_err *err);
void *ww_state_output(ww_state *state, const char *name, size_t bytes, ww_err *err);

/* Allocates host memory that lasts until the hook returns. If there is too little, the state is
 * skipped. */
void *ww_state_temporary(ww_state *state, size_t bytes, ww_err *err);

/* Candidates and peers must write exactly these items, which are in host memory, at the start of
 * the output, and nothing after them. */
int ww_state_expect(ww_state *state, void *output, const void *items, size_t count,
                    size_t item_size, ww_err *err);

/* These return the current policy's name, its struct of the benchmark's policy type, and its
 * private memory. There is no current policy in `set_up`, `reference` and `tear_down`. Policies
 * with equal fields are measured once, so asking for the name of a policy that has fields fails the
 * hook. */
const char *ww_state_policy_name(ww_state *state);
const void *ww_state_policy(ww_state *state);
void *ww_state_policy_data(ww_state *state);

/* Records a parameter that a library chose under the current policy. A value that is a number or
 * other JSON is stored as that, and any other as text. */
void ww_state_report(ww_state *state, const char *key, const char *format, ...) WW_PRINTF(3);

/* Records a metric besides the time, such as ("scratch", bytes, "B", WW_BETTER_LOWER). It belongs
 * to the current policy, or in `set_up` to all of them. Each round gives one sample, which is the
 * last value that was reported in it. The value must be finite. */
void ww_state_report_metric(ww_state *state, const char *name, double value, const char *unit,
                            ww_better better);

/* Declares that a launch under the current policy repeats its work this many times, which work that
 * is much shorter than a launch must do. The recorded times are those of one repetition, so give
 * the state's items and bytes for one repetition too. */
void ww_state_set_repeats(ww_state *state, unsigned repeats);

/* Identifies the current policy's code, where it is not launched through this library. */
void ww_state_set_code_hash(ww_state *state, const char *hash);

/* As ww_device_kernel, with declarations before the source: the fixed-width integer types, a
 * typedef or constexpr for each axis that the source names, and the policy's fields as the
 * constants of `struct ww_policy`. Kernels that `prepare` asks for are compiled in parallel. */
const ww_kernel *ww_state_kernel(ww_state *state, const char *source, const char *entry,
                                 ww_err *err);

int ww_state_start_timer(ww_state *state, ww_err *err);
int ww_state_stop_timer(ww_state *state, ww_err *err);

/* A row for a table of policies: a plain copy that moves the state's bytes. */
#define WW_COPY_CEILING                                                                            \
    {                                                                                              \
        "copy", NULL, WW_ROLE_CEILING, WW_ON_ANY, ww_copy_ceiling_prepare, ww_copy_ceiling_launch  \
    }
int ww_copy_ceiling_prepare(ww_state *state, void *data, ww_err *err);
int ww_copy_ceiling_launch(ww_state *state, void *data, ww_err *err);

WW_END_API
#endif
