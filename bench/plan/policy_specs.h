/* The policies that a benchmark is to run under. */
#ifndef WW_BENCH_PLAN_POLICY_SPECS_H
#define WW_BENCH_PLAN_POLICY_SPECS_H

#include <warpwatch/bench.h>

#include "core/base/json.h"

typedef struct {
    const ww_bench_policy *row;
    char *name;     /* the row's, then any overrides after a comma, in their canonical spelling */
    bool asked_for; /* so it is recorded as skipped where it cannot run, not left out */
    json_t *policy; /* unless NULL, all its fields, whatever the name says */
} ww_policy_spec;

typedef struct {
    ww_policy_spec *at;
    size_t count;
} ww_policy_specs;

/* The policy that a value of --policy names, for the caller to free. */
char *ww_policy_name_in(const char *text);

/* From the values of --policy, to which the ceilings are added; all rows if there are none. */
int ww_policy_specs_parse(const ww_benchmark *benchmark, const ww_strings *texts,
                          ww_policy_specs *specs, ww_err *err);

/* NULL if there are none. */
const char *ww_policy_spec_overrides(const ww_policy_spec *spec);

void ww_policy_specs_free(ww_policy_specs *specs);

#endif
