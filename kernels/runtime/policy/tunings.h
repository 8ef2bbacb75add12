/* Tunings: rows that each give a policy for some problems (docs/policies.md). */
#ifndef WW_KERNELS_RUNTIME_POLICY_TUNINGS_H
#define WW_KERNELS_RUNTIME_POLICY_TUNINGS_H

#include "kernels/runtime/policy/policy.h"

typedef struct {
    const ww_policy_type *policy_type;
    char *device; /* "gpu", "host" or a model's name */
    int min_compute_capability, max_compute_capability;
    unsigned types; /* a bit for each ww_type */
    uint64_t min_items, max_items;
    void *policy;
} ww_tuning;

/* The first row that matches wins. */
struct ww_tunings {
    ww_tuning *at;
    size_t count;
    json_t *documents; /* those that the rows came from */
    struct {
        const ww_policy_type **at;
        size_t count;
    } types; /* those that a file can be for */
};

#define WW_TUNINGS_FORMAT "warpwatch-tunings/1"

/* As ww_tunings_load, for a file that is already parsed. */
int ww_tunings_add(ww_tunings **tunings, json_t *document, ww_err *err);

bool ww_tuning_suits_device(const ww_tuning *tuning, const ww_device_info *device);

/* The first row that matches, or NULL. */
const ww_tuning *ww_tunings_find(const ww_tunings *tunings, const ww_problem *problem);

/* Those embedded in the library. */
const ww_tunings *ww_shipped_tunings(ww_err *err);

#endif
