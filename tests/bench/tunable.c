/* A user's benchmark with a small policy to tune. Every launch takes about as long; the repeats
 * that it claims set the policies so far apart that no load on the machine reorders them. */
#include "fixtures.h"

#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

enum {
    PRESENT = 2,
    WRONG = 3, /* and the fastest, if it were not */
    CRASHES = 4,
    HANGS = 5,
    ONE_SIDED = 6, /* the fastest in the mean, but slower than the present in one state */
    BEST = 9,
    TOO_LARGE = 16,
};

typedef struct {
    int width;
} tunable_policy;

static bool may_fit(const void *policy, const ww_problem *problem)
{
    return ((const tunable_policy *)policy)->width < TOO_LARGE;
}

static const ww_policy_type policy_type = {
    "tunable", sizeof(tunable_policy),
    (const ww_policy_field[]){{WW_FIELD(tunable_policy, width), 1, 20}, {0}}, .may_fit = may_fit};

static int width_of(ww_state *state)
{
    return ((const tunable_policy *)ww_state_policy(state))->width;
}

static void log_call(const char *hook, int number)
{
    FILE *file = fopen("calls", "a");

    fprintf(file, "%s %d\n", hook, number);
    fclose(file);
}

static int set_up(ww_state *state, void *data, ww_err *err)
{
    ww_state_set_items(state, (uint64_t)ww_state_int(state, "Items"));
    *(int **)data = ww_state_output(state, "out", sizeof(int), err);
    return *(int **)data ? 0 : -1;
}

static int reference(ww_state *state, void *data, ww_err *err)
{
    log_call("reference", 0);
    return ww_state_expect(state, *(int **)data, &(int){42}, 1, sizeof(int), err);
}

/* With the file "interrupt", acts as Ctrl-C once the search has saved something. */
static int prepare(ww_state *state, void *data, ww_err *err)
{
    struct stat progress;

    log_call("prepare", width_of(state));
    if (!stat("t.json.progress", &progress) && progress.st_size && !unlink("interrupt"))
        kill(getppid(), SIGINT);
    return 0;
}

static unsigned speed_of(int width, bool is_first_shape)
{
    switch (getenv("NOTHING_IS_BETTER") && width != PRESENT ? 0 : width) {
    case PRESENT:
        return 100;
    case BEST:
        return 10000;
    case WRONG:
        return 1000000;
    case ONE_SIDED:
        return is_first_shape ? 4000000000 : 1;
    default:
        return 1;
    }
}

static bool is_wrong_in_the_finals(int width)
{
    /* Which are the first time that the best is launched in another process. */
    static bool was_searched_here;

    was_searched_here |= width == 1;
    return getenv("WRONG_IN_THE_FINALS") && width == BEST && !was_searched_here;
}

static int launch(ww_state *state, void *data, ww_err *err)
{
    int width = getenv("WITH_FAULTS") || width_of(state) > HANGS || width_of(state) < WRONG
                    ? width_of(state)
                    : 0;

    if (width == CRASHES)
        raise(SIGKILL);
    usleep(width == HANGS ? 100000000 : 200);
    **(int **)data = width == WRONG || is_wrong_in_the_finals(width) ? 41 : 42;
    ww_state_set_repeats(state, speed_of(width, ww_state_int(state, "Shape") == 1));
    return 0;
}

const ww_benchmark tunable = {
    .name = "tunable",
    .runs_on = WW_ON_HOST,
    .axes = (const ww_axis[]){{"T", WW_AXIS_TYPE, "[I32,F32]", "I32"},
                              {"Items", WW_AXIS_POW2, "16"},
                              {"Shape", WW_AXIS_INT, "[1,2]"},
                              {0}},
    .policies = (const ww_bench_policy[]){{"default", "width=2"}, {0}},
    .policy_type = &policy_type,
    .data_size = sizeof(int *),
    .set_up = set_up,
    .reference = reference,
    .prepare = prepare,
    .launch = launch,
};
