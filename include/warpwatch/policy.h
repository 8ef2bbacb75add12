/* Policies: plain structs that say how an algorithm runs (docs/policies.md).
 *
 * The functions here work on any policy, given its ww_policy_type, such as
 * &ww_rle_encode_policy_type. */
#ifndef WARPWATCH_POLICY_H
#define WARPWATCH_POLICY_H

#include <stdint.h>

#include <warpwatch/choices.h>
#include <warpwatch/device.h>
#include <warpwatch/types.h>

WW_BEGIN_API

typedef struct {
    ww_delay_algorithm algorithm;
    int ns;               /* the first pause between polls */
    int l2_write_latency; /* the pause before the first poll, in ns */
} ww_delay_policy;

typedef struct {
    int threads_per_block;
    int items_per_thread;
    ww_load_algorithm load_algorithm;
    ww_load_modifier load_modifier;
    ww_scan_algorithm scan_algorithm;
    ww_delay_policy lookback_delay;
} ww_lookback_policy;

typedef struct {
    int threads_per_block; /* one warp of them resolves offsets, and holds no items */
    int items_per_thread;
    int stages;        /* tiles that a block holds or has on the way */
    int tiles_ahead;   /* of those, how many it counts beyond the one that it writes */
    int blocks_per_sm; /* at most; fewer where they do not fit */
    int poll_ns;       /* the pause between polls for other blocks' totals */
} ww_lookahead_policy;

/* The policy of an algorithm that passes once over its input, tile by tile. */
typedef struct {
    ww_algorithm algorithm;
    ww_lookback_policy lookback;
    ww_lookahead_policy lookahead;
} ww_tile_policy;

/* A member that is an int, or an enum of that size. A table ends with a zeroed row. */
typedef struct {
    const char *key; /* dots nest it in JSON */
    size_t offset;
    int min, max, step;         /* it must be a multiple of `step`, unless that is 0 */
    const char *const *choices; /* instead of a range: an enum's names, up to a NULL */

    /* Optional. A policy for which it is false lacks the field, as it does an inactive block. */
    bool (*applies)(const void *policy);

    bool gpu_only; /* it means nothing on the host, so the tuner leaves it alone there */
    bool numeric;  /* its `choices` are numbers, such as "128", so JSON has them without quotes */
} ww_policy_field;

/* The first two values of a row whose key is its member's name. */
#define WW_FIELD(type, member) #member, offsetof(type, member)

typedef struct {
    size_t offset;
    const ww_policy_field *fields;
    int min_compute_capability;
} ww_policy_block;

typedef struct ww_problem ww_problem;

/* One table drives parsing, printing, comparison, validation and a kernel's constants. */
typedef struct {
    const char *name;
    size_t size;
    const ww_policy_field *fields;
    int (*check)(const void *policy, ww_err *err); /* optional: rules that span several fields */

    /* Instead of `fields`, for a policy that starts with a ww_algorithm: a block for WW_LOOKBACK
     * and one for WW_LOOKAHEAD. Only the active one is validated, compared and printed. */
    const ww_policy_block *blocks;

    /* Optional. False if a valid policy cannot run there, which spares the tuner compiling it. */
    bool (*may_fit)(const void *policy, const ww_problem *problem);
} ww_policy_type;

/* The message names the field and its range. */
int ww_policy_validate(const ww_policy_type *type, const void *policy, ww_err *err);
bool ww_policy_equal(const ww_policy_type *type, const void *a, const void *b);

/* A valid policy as JSON, for the caller to free. */
char *ww_policy_print(const ww_policy_type *type, const void *policy);

/* Reads that JSON. Every field of the active block is required. */
int ww_policy_parse(const ww_policy_type *type, const char *text, void *policy, ww_err *err);

/* Sets fields of the active block from text such as "items_per_thread=14,lookback_delay.ns=350",
 * and validates the outcome. */
int ww_policy_override(const ww_policy_type *type, const char *fields, void *policy, ww_err *err);

/* What a selector is asked. */
struct ww_problem {
    const ww_policy_type *policy_type;
    const ww_device_info *device;
    ww_type type;
    uint64_t items;
    ww_algorithm algorithm; /* the one wanted, or WW_ALGORITHM_ANY for the best */
};

/* Fills `policy`, or fails as WW_ERR_UNSUPPORTED when it has none for the problem. */
typedef int (*ww_selector)(void *context, const ww_problem *problem, void *policy, ww_err *err);

/* Replaces the selector that serves calls without a policy. NULL restores the shipped one. */
void ww_device_set_selector(ww_device *device, ww_selector selector, void *context);

/* Asks the device's selector, and validates its answer. */
int ww_device_select(ww_device *device, const ww_problem *problem, void *policy, ww_err *err);

/* Tunings from a user's files. */
typedef struct ww_tunings ww_tunings;

/* Lets the files that follow be for a policy type of your own. *tunings starts as NULL. */
void ww_tunings_declare(ww_tunings **tunings, const ww_policy_type *type);

/* Adds the file to *tunings, which starts as NULL. Earlier files win. */
int ww_tunings_load(ww_tunings **tunings, const char *path, ww_err *err);
void ww_tunings_free(ww_tunings *tunings);

/* The shipped selector. It searches `tunings`, a ww_tunings or NULL, before the shipped ones. */
int ww_select_tuned(void *tunings, const ww_problem *problem, void *policy, ww_err *err);

WW_END_API
#endif
