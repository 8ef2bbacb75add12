/* A class is a set of selected states that one row of tunings would serve. They have the same type,
 * range of sizes and device, and get the same policy today. */
#ifndef WW_BENCH_TUNE_CLASSES_H
#define WW_BENCH_TUNE_CLASSES_H

#include "bench/sweep/session.h"
#include "core/base/hash.h"
#include "core/tune/finalists.h"

typedef struct {
    const ww_target *target;
    bool has_type; /* the search's problem has it */
    uint64_t min_items, max_items;
    struct {
        const ww_job **at;
        size_t count;
    } jobs;
    ww_hash identity; /* of the states and the code, which a resumed search must find unchanged */
    double set_up_s, launch_s; /* about what all its states take, once each */

    ww_search search;
    double searched_s;
    double reference_s; /* of that, what the first check took; the finals take it again */
    bool is_searched;
    ww_finalists finalists;

    size_t winner;
    double present_ns, winner_ns; /* geometric means from the finals; 0 without finals */
} ww_tune_class;

typedef struct {
    ww_tune_class *at;
    size_t count;
    size_t failed_states; /* in which `default` itself fails */
} ww_tune_classes;

/* The one policy type that the plan's benchmarks have tunings for. */
const ww_policy_type *ww_tuned_type(const ww_plan *plan, ww_err *err);

/* Launches each state on the session's device to learn its class, and adds it there. */
int ww_classes_survey(ww_session *session, ww_tune_classes *classes, ww_err *err);

void ww_classes_free(ww_tune_classes *classes);

#endif
