/* The lines with which a commit message accepts a slowdown, or the loss of a series:
 *
 *     Warpwatch-Accept: rle_* 30% the price of the overflow fix
 *     Warpwatch-Accept: scratch any it needs a buffer now
 *     Warpwatch-Accept: old_scan missing it was replaced
 */
#ifndef WW_CORE_RUN_ACCEPT_H
#define WW_CORE_RUN_ACCEPT_H

#include "core/base/json.h"

#define WW_ACCEPT_KEY "Warpwatch-Accept:"

/* The size of a step from zero and of a missing series, and the limit that covers them. JSON has no
 * infinity. */
#define WW_NO_SIZE 1e100
#define WW_ANY_SIZE 1e200

typedef struct {
    char *pattern; /* for benchmarks, as for GLOB */
    double limit;  /* a fraction */
    char *reason;  /* may be empty */
    bool missing;  /* it covers missing series, and no steps */
} ww_acceptance;

/* Reads what follows the key. False unless that is a pattern and a limit; else the caller
 * frees `acceptance`. */
bool ww_acceptance_parse(const char *text, ww_acceptance *acceptance);
void ww_acceptance_free(ww_acceptance *acceptance);

/* Adds the valid lines of a commit message to `*accepts`, under the hash `sha`. That is an object
 * like a run document's commit.accepts, which is created when the first line is met. */
void ww_accepts_add(json_t **accepts, const char *sha, const char *message);

/* Checks that such an object has that shape. Accepts NULL. */
int ww_accepts_check(const json_t *accepts, ww_err *err);

#endif
