/* Benchmarks that misbehave, or that show what the harness does, for the tests to run. */
#include "fixtures.h"

#include <math.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

static bool is_under(ww_state *state, const char *policy)
{
    return !strcmp(ww_state_policy_name(state), policy);
}

static void append_line(const char *path, const char *word)
{
    FILE *file = fopen(path, "a");

    fprintf(file, "%d %s\n", getpid(), word);
    fclose(file);
}

/* faults: each policy should copy 1, 2, 3 to an output with room for four. */

typedef struct {
    int *in, *out;
} fault_buffers;

static int set_up_faults(ww_state *state, void *data, ww_err *err)
{
    static const int items[] = {1, 2, 3, 4};
    fault_buffers *buffers = data;

    if (ww_state_int(state, "N") == 13)
        abort();
    if (ww_state_int(state, "N") == 2 && !access("visited", F_OK))
        return WW_SKIP(err, "the memory is taken");
    append_line("visited", "set_up");
    if (!(buffers->in = ww_state_input(state, "in", items, sizeof items, err)) ||
        !(buffers->out = ww_state_output(state, "out", sizeof items, err)))
        return -1;
    return ww_state_expect(state, buffers->out, items, 3, sizeof *items, err);
}

static void write_output(ww_state *state, volatile int *in, volatile int *out, bool is_late)
{
    out[0] = is_late && is_under(state, "wrong_later") ? 0 : in[0];
    out[1] = is_under(state, "wrong") ? 7 : 2;
    if (!is_under(state, "lazy"))
        out[2] = 3;
    if (is_under(state, "eager"))
        out[3] = 4;
    if (is_under(state, "overrun") || (is_late && is_under(state, "overrun_later")))
        out[4] = in[4];
    if (is_under(state, "clobbers"))
        in[0] = 9;
    if (is_under(state, "underrun"))
        out[-1] = 0;
}

static int launch_faults(ww_state *state, void *data, ww_err *err)
{
    int *launches = ww_state_policy_data(state);

    write_output(state, ((fault_buffers *)data)->in, ((fault_buffers *)data)->out, ++*launches > 2);
    if (is_under(state, "killed") || (is_under(state, "killed_later") && *launches == 4))
        raise(SIGKILL);
    if (is_under(state, "forks") && fork())
        raise(SIGKILL);
    if (is_under(state, "resizes"))
        ww_state_set_bytes(state, 1);
    if (is_under(state, "exits"))
        _exit(3);
    if (is_under(state, "hangs") || is_under(state, "forks"))
        sleep(100);
    if (is_under(state, "misuses"))
        ww_state_int(state, "n");
    if (is_under(state, "fails"))
        return WW_FAIL(err, "the library said no");
    return is_under(state, "skips") ? WW_SKIP(err, "not on a %s", "Tuesday") : 0;
}

static int check_faults(ww_state *state, void *data, ww_err *err)
{
    return is_under(state, "rejected") ? WW_FAIL(err, "beyond the tolerance") : 0;
}

static const ww_benchmark faults = {
    .name = "faults",
    .runs_on = WW_ON_HOST,
    .axes = (const ww_axis[]){{"N", WW_AXIS_INT, "1"}, {0}},
    .policies = (const ww_bench_policy[]){{"default"},       {"wrong"},    {"lazy"},
                                          {"eager"},         {"overrun"},  {"underrun"},
                                          {"rejected"},      {"killed"},   {"killed_later"},
                                          {"exits"},         {"hangs"},    {"misuses"},
                                          {"fails"},         {"skips"},    {"wrong_later"},
                                          {"overrun_later"}, {"clobbers"}, {"forks"},
                                          {"resizes"},       {"last"},     {0}},
    .data_size = sizeof(fault_buffers),
    .policy_data_size = sizeof(int),
    .set_up = set_up_faults,
    .launch = launch_faults,
    .check = check_faults,
};

/* stalls: the second state never ends. */

static int launch_stalls(ww_state *state, void *data, ww_err *err)
{
    if (ww_state_int(state, "N") == 2) {
        append_line("hanging", "stalls");
        for (unsigned left = 100; left;)
            left = sleep(left);
    }
    return 0;
}

static const ww_benchmark stalls = {"stalls", .runs_on = WW_ON_HOST,
                                    .axes = (const ww_axis[]){{"N", WW_AXIS_INT, "[1,2,3]"}, {0}},
                                    .launch = launch_stalls};

/* fickle: cannot be prepared after its first round, and then cannot be torn down either. */

static int prepare_fickle(ww_state *state, void *data, ww_err *err)
{
    if (!access("visited", F_OK))
        return WW_SKIP(err, "the memory is taken");
    append_line("visited", "prepare");
    *(bool *)data = true;
    return 0;
}

static int need_preparation(ww_state *state, void *data, ww_err *err)
{
    return *(bool *)data ? 0 : WW_FAIL(err, "it was not prepared");
}

static const ww_benchmark fickle = {
    .name = "fickle",
    .runs_on = WW_ON_HOST,
    .data_size = sizeof(bool),
    .prepare = prepare_fickle,
    .launch = need_preparation,
    .tear_down = need_preparation,
};

/* chatty: prints part of a line and, in its second state, goes on printing for ever. */

static int launch_chatty(ww_state *state, void *data, ww_err *err)
{
    fputs("chatter", stderr);
    while (ww_state_int(state, "N") == 2) {
        fputs(".", stderr);
        usleep(20000);
    }
    return 0;
}

static const ww_benchmark chatty = {
    .name = "chatty",
    .runs_on = WW_ON_HOST,
    .axes = (const ww_axis[]){{"N", WW_AXIS_INT, "[1,2]"}, {0}},
    .launch = launch_chatty,
};

/* echo: reports what it is given. */

static int set_up_echo(ww_state *state, void *data, ww_err *err)
{
    puts("noise from the benchmark");
    ww_state_set_items(state, 1000);
    ww_state_set_environment(state, "library", "4.2");
    return ww_state_input(state, "in", NULL, (size_t)ww_state_int(state, "Size"), err) ? 0 : -1;
}

static int launch_echo(ww_state *state, void *data, ww_err *err)
{
    ww_state_report(state, "sum", "%g",
                    (double)ww_state_int(state, "Count") + ww_state_float(state, "Ratio"));
    ww_state_report(state, "words", "%s of %s", ww_state_string(state, "Rng{io}"),
                    ww_type_name(ww_state_type(state, "T")));
    ww_state_set_code_hash(state, "build-7");
    return 0;
}

static const ww_benchmark echo = {"echo", .runs_on = WW_ON_HOST,
                                  .axes = (const ww_axis[]){{"Count", WW_AXIS_INT, "3"},
                                                            {"Size", WW_AXIS_POW2, "4"},
                                                            {"Ratio", WW_AXIS_FLOAT, "0.5"},
                                                            {"Rng{io}", WW_AXIS_STRING, "Zipf"},
                                                            {"T", WW_AXIS_TYPE, "[F32,I8]", "F32"},
                                                            {0}},
                                  .set_up = set_up_echo, .launch = launch_echo};

/* traced: writes each call to the file "trace". */

typedef struct {
    int width, mode;
} traced_policy;

static const ww_policy_field traced_fields[] = {
    {WW_FIELD(traced_policy, width), 2, 64, 2},
    {WW_FIELD(traced_policy, mode), .choices = (const char *const[]){"plain", "fancy", NULL}},
    {0},
};

#define TRACING_HOOK(name, word)                                                                   \
    static int name(ww_state *state, void *data, ww_err *err)                                      \
    {                                                                                              \
        append_line("trace", word);                                                                \
        return 0;                                                                                  \
    }
TRACING_HOOK(trace_set_up, "set_up")
TRACING_HOOK(trace_prepare, "prepare")
TRACING_HOOK(trace_reference, "reference")
TRACING_HOOK(trace_launch, ((const traced_policy *)ww_state_policy(state))->mode ? "B" : "A")
TRACING_HOOK(trace_check, getenv("GO_BY_NAME") ? ww_state_policy_name(state) : "check")
TRACING_HOOK(trace_release, "release")
TRACING_HOOK(trace_tear_down, "tear_down")

static const ww_benchmark traced = {
    .name = "traced",
    .runs_on = WW_ON_HOST,
    .policies =
        (const ww_bench_policy[]){
            {"default", "width=8,mode=plain"}, {"twin"}, {"fancy", "mode=fancy"}, {0}},
    .policy_type = &(const ww_policy_type){"traced", sizeof(traced_policy), traced_fields},
    .set_up = trace_set_up,
    .prepare = trace_prepare,
    .reference = trace_reference,
    .launch = trace_launch,
    .check = trace_check,
    .release = trace_release,
    .tear_down = trace_tear_down,
};

/* by_hand: times a sleep of 1 ms after one of 200 ms. */

static int launch_by_hand(ww_state *state, void *data, ww_err *err)
{
    if (is_under(state, "forgets"))
        return 0;
    usleep(200000);
    if (ww_state_start_timer(state, err))
        return -1;
    usleep(1000);
    return ww_state_stop_timer(state, err);
}

static const ww_benchmark by_hand = {"by_hand", .runs_on = WW_ON_HOST,
                                     .policies =
                                         (const ww_bench_policy[]){{"default"}, {"forgets"}, {0}},
                                     .timed_by_hand = true, .launch = launch_by_hand};

/* metered: reports metrics, under the policy "broken" one that is not finite. */

static int set_up_metered(ww_state *state, void *data, ww_err *err)
{
    ww_state_set_flops(state, 1e6);
    ww_state_report_metric(state, "input", 2048, "B", WW_BETTER_NONE);
    return 0;
}

static int launch_metered(ww_state *state, void *data, ww_err *err)
{
    ww_state_report_metric(state, "scratch", is_under(state, "broken") ? NAN : 3, "MiB",
                           WW_BETTER_LOWER);
    return 0;
}

static const ww_benchmark metered = {"metered", .runs_on = WW_ON_HOST,
                                     .policies =
                                         (const ww_bench_policy[]){{"default"}, {"broken"}, {0}},
                                     .set_up = set_up_metered, .launch = launch_metered};

int main(int argc, char **argv)
{
    const ww_benchmark benchmarks[] = {faults,   stalls,    echo,
                                       traced,   by_hand,   gpu_faults,
                                       gpu_spin, gpu_waits, gpu_waits_unmarked,
                                       tunable,  fickle,    chatty,
                                       metered};

    return ww_bench_main(benchmarks, sizeof benchmarks / sizeof *benchmarks, argc, argv);
}
