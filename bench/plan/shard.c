#include "bench/plan/shard.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/plan/cost.h"
#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/random.h"
#include "core/run/shard.h"

typedef struct {
    size_t job;
    uint64_t cost;
} piece;

/* A rerun leaves Slurm's variables alone: a job that a task submits inherits them, and would then
 * pass over most of what it was to measure. */
static int choose_shard(const ww_arguments *args, ww_shard *shard, ww_err *err)
{
    if (!args->shard && (args->only || args->tune || args->profile))
        return 0;
    if (ww_shard_choose(args->shard, shard, err))
        return -1;
    if (!args->shard && shard->count)
        fprintf(stderr, "Taking --shard %d/%d from the Slurm array; --shard none measures all.\n",
                shard->index, shard->count);
    return 0;
}

/* The fingerprint covers every input of the split except the count, so shards with equal
 * fingerprints fit together. */
static char *fingerprint(const ww_plan *plan, const piece *pieces)
{
    char hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    for (size_t i = 0; i < plan->jobs.count; i++) {
        const ww_job *job = &plan->jobs.at[i];
        char *axes = ww_json_canonical(job->axes);
        char *cost = ww_format("%ju", (uintmax_t)pieces[i].cost);

        ww_hash_add_text(&hash, job->benchmark->name);
        ww_hash_add_text(&hash, axes);
        ww_hash_add_text(&hash, cost);
        for (size_t j = 0; j < job->policies.count; j++)
            ww_hash_add_text(&hash, job->policies.at[j].name);
        free(cost);
        free(axes);
    }
    ww_hash_text(&hash, hex);
    return ww_strndup(hex, 12);
}

static int costliest_first(const void *left, const void *right)
{
    const piece *a = left, *b = right;

    if (a->cost != b->cost)
        return a->cost > b->cost ? -1 : 1;
    /* Ties are broken by a fixed shuffle. Otherwise one shard could get every state with the
     * slowest value of an axis that the estimate ignores. */
    uint64_t first = ww_random_bits(&(ww_random){a->job}),
             second = ww_random_bits(&(ww_random){b->job});
    return (first > second) - (first < second);
}

/* Longest processing time first: each state, in order of falling cost, goes to the least loaded
 * shard. */
static void keep_share(piece *pieces, const ww_shard *shard, ww_plan *plan)
{
    uint64_t *loads = ww_alloc((size_t)shard->count, sizeof *loads);
    bool *wanted = ww_alloc(plan->jobs.count, sizeof *wanted);

    qsort(pieces, plan->jobs.count, sizeof *pieces, costliest_first);
    for (size_t i = 0; i < plan->jobs.count; i++) {
        int lightest = 0;

        for (int other = 1; other < shard->count; other++)
            if (loads[other] < loads[lightest])
                lightest = other;
        loads[lightest] += pieces[i].cost;
        wanted[pieces[i].job] = lightest == shard->index;
    }
    ww_plan_keep(plan, wanted);
    free(wanted);
    free(loads);
}

int ww_keep_shard(const ww_arguments *args, ww_plan *plan, ww_err *err)
{
    size_t states = plan->jobs.count;
    ww_shard shard = {0};
    int rc = choose_shard(args, &shard, err);

    if (rc || !shard.count)
        return rc;
    piece *pieces = ww_alloc(states, sizeof *pieces);
    for (size_t i = 0; i < states && !rc; i++) {
        pieces[i].job = i;
        rc = ww_job_cost(&plan->jobs.at[i], args->rounds, &pieces[i].cost, err);
    }
    /* A part of a rerun is not recorded as a shard, so that it neither replaces one nor waits for
     * others. */
    if (!rc && !args->only) {
        plan->shard = (ww_shard){shard.index, shard.count, fingerprint(plan, pieces)};
        ww_shard_add_labels(&plan->shard, plan->labels);
    }
    if (!rc)
        keep_share(pieces, &shard, plan);
    if (!rc && !args->quiet)
        fprintf(stderr, "Shard %d/%d has %zu of %zu states.\n", shard.index, shard.count,
                plan->jobs.count, states);
    free(pieces);
    return rc;
}
