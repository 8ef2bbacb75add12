/* The user's ranges as a policy type, which is what the search (core/tune) moves in. A policy is an
 * int for each range. */
#ifndef WW_SERVER_DRIVE_TUNE_SPACE_H
#define WW_SERVER_DRIVE_TUNE_SPACE_H

#include <warpwatch/policy.h>

#include "core/run/run.h"
#include "server/drive/variant/ranges.h"

typedef struct {
    ww_policy_type type; /* its may_fit is true for the variants of this shard */
    const ww_ranges *ranges;
    ww_shard shard;
} ww_space;

/* Borrows the ranges. */
ww_space ww_space_of(const ww_ranges *ranges, ww_shard shard);

/* The number of variants, of all shards. */
double ww_space_size(const ww_space *space);

json_t *ww_space_macros(const ww_space *space, const int *policy);

/* Fails for a value that is missing, or not in its range. */
int ww_space_policy(const ww_space *space, const json_t *macros, int *policy, ww_err *err);

void ww_space_free(ww_space *space);

#endif
