/* The sums are of integers, since every machine must come to the same shards, and processors differ
 * in how they round a product that is added to. The constants were fitted to the built-in suites on
 * an H100.
 */
#include "bench/plan/cost.h"

#include <math.h>
#include <stdlib.h>

#include "bench/worker/state.h"
#include "core/base/alloc.h"

#define LONGEST_LAUNCH_NS 1e11

enum {
    BYTES_PER_NS = 2500,
    ITEM_BYTES = 4,         /* on top of its size, since small items are not cheap in proportion */
    SAMPLE_NS = 45000,      /* the flush, the gate and the events */
    EMPTY_LAUNCH_NS = 5000, /* the least that a sample measures */
    PREPARE_NS = 250000,    /* for each policy in each round */
    SET_UP_LAUNCHES = 20,   /* the time of that many, in each round */
    REFERENCE_LAUNCHES = 1500, /* likewise, once, on the CPU */
    ENTROPY_SAMPLES = 500,
};

/* 0 if the benchmark has no axis of that kind. */
static double largest_on(ww_state *state, ww_axis_kind kind)
{
    double largest = 0;

    for (const ww_axis *axis = state->benchmark->axes; axis && axis->name; axis++)
        if (axis->kind == kind)
            largest = fmax(largest, kind == WW_AXIS_TYPE
                                        ? (double)ww_type_size(ww_state_type(state, axis->name))
                                        : (double)ww_state_int(state, axis->name));
    return largest;
}

static double usual_launch_ns(ww_state *state)
{
    double items = largest_on(state, WW_AXIS_POW2);

    if (!items)
        items = largest_on(state, WW_AXIS_INT);
    return items * (largest_on(state, WW_AXIS_TYPE) + ITEM_BYTES) / BYTES_PER_NS;
}

static int guess_launch_ns(const ww_job *job, uint64_t *ns, ww_err *err)
{
    ww_state *state = ww_state_new(NULL, job->benchmark, job->axes, job->hot);
    double guess = (job->benchmark->launch_ns ? job->benchmark->launch_ns : usual_launch_ns)(state);
    int rc = *state->misuse.message ? WW_FAIL(err, "%s", state->misuse.message) : 0;

    *ns = (uint64_t)fmin(fmax(guess, 0), LONGEST_LAUNCH_NS); /* which takes a NaN for 0 */
    ww_state_free(state);
    return rc;
}

static uint64_t sample_count(const ww_method *method, uint64_t timed_ns)
{
    uint64_t count = method->criterion == WW_STOP_SAMPLE_COUNT ? (uint64_t)method->target_samples
                     : method->criterion == WW_STOP_ENTROPY
                         ? ENTROPY_SAMPLES
                         : (uint64_t)(method->min_time_s * 1e9) / (timed_ns + EMPTY_LAUNCH_NS);

    return WW_MAX(count, (uint64_t)method->min_samples);
}

/* Of one policy. The timeout ends it, but not before a sample in each round. */
static uint64_t sampling_ns(const ww_job *job, uint64_t launch_ns, uint64_t rounds)
{
    uint64_t timed_ns = launch_ns * (job->hot ? (uint64_t)job->method.batch_size : 1);
    uint64_t sample_ns = SAMPLE_NS + timed_ns;
    uint64_t in_time = (uint64_t)(job->method.timeout_s * 1e9) / sample_ns;
    uint64_t count = WW_MIN(sample_count(&job->method, timed_ns), in_time);

    return WW_MAX(count, rounds) * sample_ns;
}

int ww_job_cost(const ww_job *job, int rounds, uint64_t *cost, ww_err *err)
{
    uint64_t launch_ns, times = (uint64_t)rounds;

    if (guess_launch_ns(job, &launch_ns, err))
        return WW_FAIL_IN(err, "'launch_ns' of '%s'", job->benchmark->name);
    uint64_t policy_ns = times * PREPARE_NS + sampling_ns(job, launch_ns, times);
    uint64_t shared_ns = (times * SET_UP_LAUNCHES + REFERENCE_LAUNCHES) * launch_ns;

    *cost = job->policies.count * (policy_ns / 1000) + shared_ns / 1000;
    return 0;
}
