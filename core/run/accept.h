/* The lines with which a commit message accepts a slowdown:
 *
 *     Warpwatch-Accept: rle_* 30% the price of the overflow fix
 */
#ifndef WW_CORE_RUN_ACCEPT_H
#define WW_CORE_RUN_ACCEPT_H

#include "core/base/json.h"

#define WW_ACCEPT_KEY "Warpwatch-Accept:"

typedef struct {
    char *pattern; /* for benchmarks, as for GLOB */
    double limit;  /* a fraction */
    char *reason;  /* may be empty */
} ww_acceptance;

/* Reads what follows the key. False unless that is a pattern and a percentage; else the caller
 * frees `acceptance`. */
bool ww_acceptance_parse(const char *text, ww_acceptance *acceptance);
void ww_acceptance_free(ww_acceptance *acceptance);

/* Adds the valid lines of a commit message to `*accepts`, under the hash `sha`. That is an object
 * like a run document's commit.accepts, which is created when the first line is met. */
void ww_accepts_add(json_t **accepts, const char *sha, const char *message);

/* Holds such an object, or NULL, to that shape. */
int ww_accepts_check(const json_t *accepts, ww_err *err);

#endif
