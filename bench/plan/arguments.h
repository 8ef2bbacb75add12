/* The harness's command line, as it was typed. */
#ifndef WW_BENCH_PLAN_ARGUMENTS_H
#define WW_BENCH_PLAN_ARGUMENTS_H

#include "bench/common/method.h"
#include "core/base/text.h"

/* The options before the first -b, or those after one. */
typedef struct {
    const char *benchmark; /* NULL before the first */
    ww_strings axes, policies;
    const char *cache;
    const char *criterion;
    ww_method method; /* complete once parsing has ended */
} ww_scope;

typedef struct {
    ww_scope current; /* while parsing */
    struct {
        ww_scope *at;
        size_t count;
    } scopes; /* the first is the global one */

    bool list, quick, quiet, profile, no_batch, version;
    ww_strings devices, labels, tunings, json, csv, markdown;
    const char *db, *commit, *branch, *only, *shard, *tune;
    const char *kernels_name;
    enum {
        WW_KERNELS_ON,
        WW_KERNELS_OFF,
        WW_KERNELS_ONLY
    } kernels;
    int rounds, seed;
    double kill_after_s, budget_s;
} ww_arguments;

/* Returns as ww_options_parse does. The caller frees the zeroed `args` either way. */
int ww_arguments_parse(int argc, char **argv, ww_arguments *args, ww_err *err);
void ww_arguments_free(ww_arguments *args);

#endif
