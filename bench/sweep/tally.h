/* Accumulates the results of one state on one device over the rounds. */
#ifndef WW_BENCH_SWEEP_TALLY_H
#define WW_BENCH_SWEEP_TALLY_H

#include "bench/plan/plan.h"
#include "core/run/run.h"

typedef struct {
    const ww_policy_spec *spec;
    ww_result result;
    ww_result throttled; /* only its samples and rounds: those that were set aside */
    json_t *fields;      /* its policy, without what the benchmark reported beside that */
    double flops;        /* of one launch */
    double clock_sum_mhz;
    int clock_rounds;
} ww_entry;

typedef struct {
    const ww_job *job;
    ww_entry *at; /* a policy's id in a request is its index here */
    size_t count;
    bool is_checked;
    bool keeps_state; /* the worker is to keep it set up for the next request */

    /* What the worker has reported about the state. */
    bool has_type, has_items, has_checks;
    ww_type type;
} ww_tally;

void ww_tally_start(const ww_job *job, const ww_device_info *device, ww_tally *tally);

/* A request for one more round of the policies that are still ok; NULL if there are none. */
json_t *ww_tally_request(const ww_tally *tally, const ww_plan *plan, int rounds);

/* The one whose id is at that place in an event's list. */
ww_entry *ww_tally_entry(const ww_tally *tally, const json_t *ids, size_t i);

/* Takes an event with "results". */
void ww_tally_record(ww_tally *tally, const json_t *event);

/* Takes the event "done". */
void ww_tally_conclude(ww_tally *tally, const json_t *event);

void ww_tally_fail(ww_tally *tally, const json_t *ids, ww_status status, const char *message);

/* Moves the results into the run, leaving out those that were never reached, and frees the rest. */
void ww_tally_finish(ww_tally *tally, ww_run *run);

/* Frees it with its results. */
void ww_tally_free(ww_tally *tally);

#endif
