#include "server/drive/tune/confirm.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "server/drive/program/signals.h"

/* Finalists that fail are replaced for this long, or for a quarter of the budget. */
#define LEAST_REPLACING_S 60

static bool has_failed(const ww_tuner *t, size_t index)
{
    return t->variants.at[index].outcome >= WW_VARIANT_BUILD_FAILED;
}

/* Another job may have found them, or this one has dropped their programs. */
static int build_finalists(ww_tuner *t, const ww_finalists *finalists, ww_err *err)
{
    size_t running = 0, next = 0;

    while ((running || next < finalists->count) && !ww_was_interrupted()) {
        if (next < finalists->count && running < (size_t)t->plan->jobs) {
            size_t index = finalists->at[next++];

            if (!t->variants.at[index].build.folder) {
                t->variants.at[index].is_checked = false;
                if (ww_tuner_start_build(t, index, err))
                    return -1;
            }
        } else {
            ww_signals_wait();
        }
        if (ww_tuner_poll_builds(t, &running, err))
            return -1;
    }
    return 0;
}

/* Builds and checks them, and leaves in `passed` those that are fit to be ranked. */
static int qualify(ww_tuner *t, const ww_finalists *finalists, ww_finalists *passed, ww_err *err)
{
    *passed = (ww_finalists){0};
    if (build_finalists(t, finalists, err))
        return -1;
    for (size_t i = 0; i < finalists->count && !ww_was_interrupted(); i++) {
        size_t index = finalists->at[i];

        if (!has_failed(t, index) && ww_tuner_needs_check(t, index) &&
            ww_tuner_check(t, index, err))
            return -1;
        if (!has_failed(t, index))
            passed->at[passed->count++] = index;
    }
    return 0;
}

static int choose(ww_tuner *t, ww_finalists *passed, ww_err *err)
{
    double deadline = ww_monotonic_seconds() + fmax(t->plan->budget_s / 4.0, LEAST_REPLACING_S);
    ww_finalists finalists;

    ww_variants_catch_up(&t->variants);
    do {
        finalists = ww_choose_finalists(&t->variants.search);
        if (qualify(t, &finalists, passed, err))
            return -1;
    } while (passed->count < finalists.count && !ww_was_interrupted() &&
             ww_monotonic_seconds() < deadline);
    return 0;
}

/* One that fails in any round loses those that it has had. */
static int time_entrant(ww_tuner *t, ww_entrant *entrant, double *levels, ww_err *err)
{
    if (!has_failed(t, entrant->candidate) && ww_tuner_time(t, entrant->candidate, levels, err))
        return -1;
    for (size_t i = 0; i < t->states.count; i++)
        *WW_PUSH(&entrant->log_ns) = levels[i];
    if (has_failed(t, entrant->candidate)) {
        free(entrant->log_ns.at);
        *entrant = (ww_entrant){entrant->candidate};
    }
    return 0;
}

/* Every other round goes backwards, so that a steady drift reaches all alike. */
static int run_rounds(ww_tuner *t, ww_final *final, ww_err *err)
{
    double began_s = ww_monotonic_seconds(), allowed_s = t->began_s + t->plan->budget_s - began_s;
    double *levels = ww_alloc(t->states.count, sizeof *levels);
    int rc = 0;

    if (!t->plan->budget_s)
        allowed_s = INFINITY;
    for (int round = 0; round < t->plan->rounds && !rc &&
                        ww_finals_go_on(round, ww_monotonic_seconds() - began_s, allowed_s);
         round++)
        for (size_t i = 0; i < final->count && !rc && !ww_was_interrupted(); i++)
            rc = time_entrant(t, &final->at[round % 2 ? final->count - 1 - i : i], levels, err);
    free(levels);
    return rc;
}

int ww_tune_confirm(ww_tuner *t, ww_final *final, ww_err *err)
{
    ww_finalists finalists;

    if (choose(t, &finalists, err))
        return -1;
    *final = ww_final_start(&finalists);
    if (!finalists.count || ww_was_interrupted())
        return 0;
    t->plan->setting.remarks.say("finals: %zu variant%s against the baseline", finalists.count,
                                 ww_plural(finalists.count));
    return run_rounds(t, final, err);
}
