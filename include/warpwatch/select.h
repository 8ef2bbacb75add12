/* Selection: some of the items, in input order, and optionally the others too. */
#ifndef WARPWATCH_SELECT_H
#define WARPWATCH_SELECT_H

#include <warpwatch/policy.h>
#include <warpwatch/predicate.h>

WW_BEGIN_API

typedef ww_tile_policy ww_select_policy;
extern const ww_policy_type ww_select_policy_type;

typedef enum {
    WW_SELECT_IF,      /* the items that pass the predicate */
    WW_SELECT_FLAGGED, /* the items whose flag is not 0 */
    WW_SELECT_UNIQUE,  /* the first of each run of neighbours that are equal by == */
} ww_selection;

/* Pointers are to device memory, aligned to their element; no two ranges overlap. */
typedef struct {
    ww_type type;
    ww_selection selection;

    /* The rejected items then fill the output from its end, so in reverse order. */
    bool keeps_rejected;

    uint64_t items;
    ww_predicate predicate; /* only for WW_SELECT_IF */
    const void *input;
    const uint8_t *flags; /* only for WW_SELECT_FLAGGED: one for each item */

    /* It must hold the selected items, or with `keeps_rejected` all. Nothing else is written. */
    void *output;
    uint64_t *count; /* of the selected items; always written, also for no items */

    /* At least what ww_select_prepare asks for, at any address and with any contents. */
    void *scratch;
    size_t scratch_bytes;
} ww_select_args;

/* Compiles and loads the kernel, and says how much scratch memory it needs. It reads none of the
 * arrays. With a NULL policy the device's selector picks one. Fails as WW_ERR_UNSUPPORTED when the
 * device cannot run the policy. */
int ww_select_prepare(ww_device *device, const ww_select_args *args, const ww_select_policy *policy,
                      size_t *scratch_bytes, ww_err *err);

/* Queues the work on the device's stream. */
int ww_select(ww_device *device, const ww_select_args *args, const ww_select_policy *policy,
              ww_err *err);

/* The definition of the right answer: one serial loop over host memory, with no scratch. */
int ww_select_reference(const ww_select_args *args, ww_err *err);

/* The same work by cub::DeviceSelect and cub::DevicePartition, for comparison: signed integers,
 * with WW_LESS as the relation, and `keeps_rejected` only with that predicate. Both fail as
 * WW_ERR_UNSUPPORTED for anything else, without the optional CUB module, on the host and from 2^31
 * items on. */
int ww_select_cub_prepare(ww_device *device, const ww_select_args *args, size_t *scratch_bytes,
                          ww_err *err);
int ww_select_cub(ww_device *device, const ww_select_args *args, ww_err *err);

WW_END_API

#endif
