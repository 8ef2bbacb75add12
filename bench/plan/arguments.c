#include "bench/plan/arguments.h"

#include <errno.h>
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/options.h"

/* Defaults that depend on other options. Until parsing ends, NAN or 0 stands for "not given". */
#define ROUNDS 8
#define TARGET_SAMPLES 256
#define TIMEOUT_S 5
#define QUICK_ROUNDS 4
#define QUICK_TARGET_SAMPLES 64
#define QUICK_TIMEOUT_S 0.15
#define MIN_TIME_S 0.5
#define MAX_NOISE_PERCENT 0.5
#define MAX_ANGLE_DEGREES 0.048
#define MIN_R2 0.36
#define BUDGET_S 60

#define TEXT(number) #number
#define DEFAULT(number) " (default: " TEXT(number) ")"
#define DEFAULTS(number, quick) " (default: " TEXT(number) "; quick: " TEXT(quick) ")"
#define GLOBAL(member) offsetof(ww_arguments, member)
#define SCOPED(member) offsetof(ww_arguments, current.member)

static void forget_criterion(ww_scope *scope)
{
    scope->criterion = NULL;
    scope->method.target_samples = 0;
    scope->method.min_time_s = scope->method.max_noise_percent = NAN;
    scope->method.max_angle_degrees = scope->method.min_r2 = NAN;
}

static int next_scope(void *untyped, const char *benchmark, ww_err *err)
{
    ww_arguments *args = untyped;

    (void)err;
    *WW_PUSH(&args->scopes) = args->current;
    args->current = (ww_scope){benchmark, .cache = args->scopes.at[0].cache,
                               .method = args->scopes.at[0].method};
    forget_criterion(&args->current);
    return 0;
}

static const ww_option options[] = {
    {"list", WW_OPT_FLAG, GLOBAL(list), .letter = 'l',
     .help = "list the devices and benchmarks; as JSON with --json"},
    {"device", WW_OPT_LIST, GLOBAL(devices), "WHICH", 'd',
     .help = "gpu, host, all, or GPUs such as 0 or [0,2] (default: every GPU, else the host)"},
    {"benchmark", WW_OPT_CALL, 0, "NAME", 'b', .call = next_scope,
     .help = "a benchmark to run, by name or index (default: all)"},
    {"axis", WW_OPT_LIST, SCOPED(axes), "AXIS=VALUES", 'a',
     .help = "* as T=[I8,F32], N=[2:10:4] or N[pow2]=[16:24]"},
    {"policy", WW_OPT_LIST, SCOPED(policies), "SPEC",
     .help = "* a policy to run, as NAME or NAME,field=value,... (default: all)"},
    {"tunings", WW_OPT_LIST, GLOBAL(tunings), "FILE",
     .help = "tunings that override the shipped ones"},
    {"tune", WW_OPT_TEXT, GLOBAL(tune), "FILE",
     .help = "search for better policies and write them as tunings, instead of recording"},
    {"budget", WW_OPT_REAL, GLOBAL(budget_s), "SECONDS", .min = 0.1, .max = 1e6,
     .help = "how long --tune may take" DEFAULT(BUDGET_S)},
    {"seed", WW_OPT_INT, GLOBAL(seed), "N", .max = 1e9,
     .help = "the random seed of --tune (default: 0)"},
    {"quick", WW_OPT_FLAG, GLOBAL(quick), .help = "fewer states, rounds and samples"},
    {"only", WW_OPT_TEXT, GLOBAL(only), "FILE", .env = "WARPWATCH_ONLY",
     .help = "just the states that a report of `check --json` lists"},
    {"shard", WW_OPT_TEXT, GLOBAL(shard), "I/N",
     .help = "measure part I of N, counting from 0; or none (default: from a Slurm array)"},
    {"db", WW_OPT_TEXT, GLOBAL(db), "FILE", .env = "WARPWATCH_DB",
     .help = "where to record (default: warpwatch.db, unless --json is given)"},
    {"json", WW_OPT_LIST, GLOBAL(json), "FILE", .env = "WARPWATCH_JSON", .implied = "stdout",
     .help = "write the run document; FILE may be stdout or stderr"},
    {"csv", WW_OPT_LIST, GLOBAL(csv), "FILE", .implied = "stdout", .help = "write CSV"},
    {"md", WW_OPT_LIST, GLOBAL(markdown), "FILE", .implied = "stdout",
     .help = "write the table as Markdown"},
    {"quiet", WW_OPT_FLAG, GLOBAL(quiet), .letter = 'q', .help = "print no table and no progress"},
    {"commit", WW_OPT_TEXT, GLOBAL(commit), "SHA",
     .help = "the commit that was built (default: the checkout's)"},
    {"branch", WW_OPT_TEXT, GLOBAL(branch), "NAME", .help = "its branch"},
    {"label", WW_OPT_LIST, GLOBAL(labels), "AXIS=VALUE",
     .help = "add an axis to every result, to keep builds apart"},
    {"rounds", WW_OPT_INT, GLOBAL(rounds), "N", .min = 1, .max = 1000,
     .help = "worker processes that share a result's samples" DEFAULTS(ROUNDS, QUICK_ROUNDS)},
    {"cache", WW_OPT_TEXT, SCOPED(cache), "MODE", .initial = "cold",
     .help = "* cold, hot or both; hot times batches, under the axis Cache=hot"},
    {"batch-size", WW_OPT_INT, SCOPED(method.batch_size), "N", .initial = "16", .min = 1,
     .max = 128, .help = "* launches in a hot sample"},
    {"stopping-criterion", WW_OPT_TEXT, SCOPED(criterion), "NAME",
     .help = "* sample-count, stdrel or entropy (default: sample-count)"},
    {"min-samples", WW_OPT_INT, SCOPED(method.min_samples), "N", .initial = "10", .min = 1,
     .max = 1e6, .help = "* samples to take before the criterion applies"},
    {"timeout", WW_OPT_REAL, SCOPED(method.timeout_s), "SECONDS", .min = 1e-3, .max = 1e6,
     .help = "* the most time spent sampling a result" DEFAULTS(TIMEOUT_S, QUICK_TIMEOUT_S)},
    {"target-samples", WW_OPT_INT, SCOPED(method.target_samples), "N", .min = 1, .max = 1e6,
     .help = "* sample-count: when to stop" DEFAULTS(TARGET_SAMPLES, QUICK_TARGET_SAMPLES)},
    {"min-time", WW_OPT_REAL, SCOPED(method.min_time_s), "SECONDS", .max = 1e6,
     .help = "* stdrel: the minimum total time of the samples" DEFAULT(MIN_TIME_S)},
    {"max-noise", WW_OPT_REAL, SCOPED(method.max_noise_percent), "PERCENT", .max = 100,
     .help = "* stdrel: the target relative standard deviation" DEFAULT(MAX_NOISE_PERCENT)},
    {"max-angle", WW_OPT_REAL, SCOPED(method.max_angle_degrees), "DEGREES", .max = 90,
     .help = "* entropy: the slope that counts as flat" DEFAULT(MAX_ANGLE_DEGREES)},
    {"min-r2", WW_OPT_REAL, SCOPED(method.min_r2), "R2", .max = 1,
     .help = "* entropy: how well that line must fit" DEFAULT(MIN_R2)},
    {"throttle-threshold", WW_OPT_REAL, SCOPED(method.throttle_percent), "PERCENT", .initial = "75",
     .max = 100, .help = "* discard samples below this percentage of the maximum clock"},
    {"throttle-recovery-delay", WW_OPT_REAL, SCOPED(method.throttle_delay_s), "SECONDS",
     .initial = "0.05", .max = 10, .help = "* the pause after discarding throttled samples"},
    {"kill-after", WW_OPT_REAL, GLOBAL(kill_after_s), "SECONDS", .initial = "60", .min = 0.01,
     .max = 1e6, .help = "when a launch counts as hung; other steps get ten times as long"},
    {"no-gate", WW_OPT_FLAG, SCOPED(method.no_gate),
     .help = "* never hold the stream, for tools that serialise launches"},
    {"kernels", WW_OPT_TEXT, GLOBAL(kernels_name), "WHEN", .env = "WARPWATCH_KERNELS",
     .initial = "on",
     .help = "record what each result launches: on, off, or only, which times nothing"},
    {"profile", WW_OPT_FLAG, GLOBAL(profile),
     .help = "launch each policy once, in this process, and record nothing"},
    {"version", WW_OPT_FLAG, GLOBAL(version), .help = "print the version"},
    {"devices", WW_OPT_LIST, GLOBAL(devices), "WHICH", .help = "nvbench's name for --device"},
    {"markdown", WW_OPT_LIST, GLOBAL(markdown), "FILE", .implied = "stdout",
     .help = "nvbench's name for --md"},
    {"disable-blocking-kernel", WW_OPT_FLAG, SCOPED(method.no_gate),
     .help = "* nvbench's name for --no-gate"},
    {"run-once", WW_OPT_FLAG, GLOBAL(profile), .help = "nvbench's name for --profile"},
    {"no-batch", WW_OPT_FLAG, GLOBAL(no_batch),
     .help = "ignored, for scripts from nvbench; only --cache times batches"},
    {0},
};

/* A criterion's own option selects it too, as --min-time does in nvbench. -1 if nothing does. */
static int chosen_criterion(const ww_scope *scope, int *criterion, ww_err *err)
{
    const ww_method *method = &scope->method;
    const char *const used[WW_CRITERION_COUNT] = {
        [WW_STOP_SAMPLE_COUNT] = method->target_samples ? "--target-samples" : NULL,
        [WW_STOP_STDREL] = !isnan(method->min_time_s)          ? "--min-time"
                           : !isnan(method->max_noise_percent) ? "--max-noise"
                                                               : NULL,
        [WW_STOP_ENTROPY] = !isnan(method->max_angle_degrees) ? "--max-angle"
                            : !isnan(method->min_r2)          ? "--min-r2"
                                                              : NULL,
    };

    if (scope->criterion &&
        (*criterion = ww_find_name("stopping criterion", scope->criterion, ww_criterion_names,
                                   WW_CRITERION_COUNT, sizeof *ww_criterion_names, err)) < 0)
        return -1;
    for (int i = 0; i < WW_CRITERION_COUNT; i++) {
        if (used[i] && *criterion >= 0 && *criterion != i)
            return WW_FAIL(err, "%s belongs to the stopping criterion '%s', not to '%s'", used[i],
                           ww_criterion_names[i], ww_criterion_names[*criterion]);
        if (used[i])
            *criterion = i;
    }
    return 0;
}

static void inherit(double *value, double outer)
{
    if (isnan(*value))
        *value = outer;
}

static int complete_method(ww_scope *scope, const ww_method *outer, ww_err *err)
{
    ww_method *method = &scope->method;
    int criterion = -1;

    if (chosen_criterion(scope, &criterion, err))
        return -1;
    method->criterion = criterion < 0 ? outer->criterion : criterion;
    if (!method->target_samples)
        method->target_samples = outer->target_samples;
    inherit(&method->timeout_s, outer->timeout_s);
    inherit(&method->min_time_s, outer->min_time_s);
    inherit(&method->max_noise_percent, outer->max_noise_percent);
    inherit(&method->max_angle_degrees, outer->max_angle_degrees);
    inherit(&method->min_r2, outer->min_r2);
    return 0;
}

static int complete_tuning(ww_arguments *args, ww_err *err)
{
    const char *idle = args->json.count       ? "--json"
                       : args->csv.count      ? "--csv"
                       : args->markdown.count ? "--md"
                       : args->profile        ? "--profile"
                       : args->shard          ? "--shard"
                                              : NULL;

    if (!args->tune && (args->budget_s || args->seed))
        return WW_FAIL(err, "%s needs --tune", args->budget_s ? "--budget" : "--seed");
    if (args->tune && idle)
        return WW_FAIL(err, "--tune cannot be combined with %s", idle);
    if (!args->budget_s)
        args->budget_s = BUDGET_S;
    return 0;
}

static int choose_kernels(ww_arguments *args, ww_err *err)
{
    static const char *const names[] = {"on", "off", "only"};
    int index = ww_find_name("value of --kernels", args->kernels_name, names, WW_COUNT(names),
                             sizeof *names, err);

    args->kernels = WW_MAX(index, 0);
    return WW_MIN(index, 0);
}

static int complete(ww_arguments *args, ww_err *err)
{
    const ww_method defaults = {
        .criterion = WW_STOP_SAMPLE_COUNT,
        .target_samples = args->quick ? QUICK_TARGET_SAMPLES : TARGET_SAMPLES,
        .timeout_s = args->quick ? QUICK_TIMEOUT_S : TIMEOUT_S,
        .min_time_s = MIN_TIME_S,
        .max_noise_percent = MAX_NOISE_PERCENT,
        .max_angle_degrees = MAX_ANGLE_DEGREES,
        .min_r2 = MIN_R2,
    };

    if (!args->rounds)
        args->rounds = args->quick ? QUICK_ROUNDS : ROUNDS;
    for (size_t i = 0; i < args->scopes.count; i++)
        if (complete_method(&args->scopes.at[i], i ? &args->scopes.at[0].method : &defaults, err))
            return -1;
    return choose_kernels(args, err) ? -1 : complete_tuning(args, err);
}

int ww_arguments_parse(int argc, char **argv, ww_arguments *args, ww_err *err)
{
    char *usage = ww_format("%s [options] [-b NAME [options]]...", program_invocation_short_name);
    ww_command_line line = {
        usage,
        "Checks and times each benchmark under each policy, and records the results.\n"
        "An option marked * applies to the -b before it, or to every benchmark if there is none.",
        options};

    forget_criterion(&args->current);
    args->current.method.timeout_s = NAN;
    int rc = ww_options_parse(&line, argc, argv, args, NULL, err);
    next_scope(args, NULL, err);
    free(usage);
    return rc ? rc : complete(args, err);
}

void ww_arguments_free(ww_arguments *args)
{
    ww_strings *lists[] = {&args->devices, &args->labels, &args->tunings,
                           &args->json,    &args->csv,    &args->markdown};

    for (size_t i = 0; i < WW_COUNT(lists); i++)
        ww_strings_free(lists[i]);
    for (size_t i = 0; i < args->scopes.count; i++) {
        ww_strings_free(&args->scopes.at[i].axes);
        ww_strings_free(&args->scopes.at[i].policies);
    }
    free(args->scopes.at);
}
