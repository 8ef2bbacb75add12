/* ww_bench_main: from the command line to recorded results. */
#include <errno.h>
#include <locale.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "bench/output/destinations.h"
#include "bench/output/listing.h"
#include "bench/plan/declarations.h"
#include "bench/plan/only.h"
#include "bench/plan/shard.h"
#include "bench/sweep/interrupt.h"
#include "bench/sweep/sweep.h"
#include "bench/tune/tune.h"
#include "bench/worker/worker.h"
#include "core/base/alloc.h"
#include "core/base/options.h"
#include "core/base/utf8.h"
#include "core/run/git.h"

enum {
    EXIT_FAILED_RESULT = 1,
    EXIT_ERROR = 2,
    EXIT_SIGNALLED = 128,
};

static char *text_or_null(const char *text)
{
    return *text ? ww_utf8_repair(text) : NULL;
}

static void add_choice(const char *option, const char *value, ww_buf *out)
{
    if (value)
        ww_buf_printf(out, "%s%s %s", out->size ? " " : "", option, value);
}

/* The options that choose a part of the suite, or NULL. What a report names differs from one run to
 * the next, so a run with --only has a selection that no other run shares. */
static json_t *describe_selection(const ww_arguments *args, const ww_run *run)
{
    ww_buf text = {0};

    for (const ww_scope *scope = args->scopes.at; scope < args->scopes.at + args->scopes.count;
         scope++) {
        add_choice("-b", scope->benchmark, &text);
        for (size_t i = 0; i < scope->axes.count; i++)
            add_choice("-a", scope->axes.at[i], &text);
        for (size_t i = 0; i < scope->policies.count; i++)
            add_choice("--policy", scope->policies.at[i], &text);
        add_choice("--cache", ww_same_text(scope->cache, "cold") ? NULL : scope->cache, &text);
    }
    if (args->quick)
        ww_buf_puts(&text, text.size ? " --quick" : "--quick");
    add_choice("--only, in run", args->only ? run->id : NULL, &text);
    json_t *selection = text.size ? ww_json_text(text.data) : NULL;
    ww_buf_free(&text);
    return selection;
}

/* What the dashboard needs to print a command that measures a result again. */
static json_t *describe_source(const ww_sweep_settings *settings)
{
    json_t *argv = json_array(), *labels = json_array(), *value;
    const char *name;

    json_object_foreach (settings->plan->labels, name, value)
        json_array_append_new(labels, json_string(name));
    for (char **word = settings->argv; *word; word++)
        json_array_append_new(argv, ww_json_text(*word));
    return json_pack("{s{so, so, so}}", "source", "program", ww_json_text(settings->argv[0]),
                     "argv", argv, "labels", labels);
}

static int begin_run(const ww_sweep_settings *settings, const ww_target *target, ww_run *run,
                     ww_err *err)
{
    const ww_device_info *info = &target->info;

    ww_run_start(run);
    run->device.name = text_or_null(info->name);
    run->device.kind = ww_strdup(info->is_gpu ? "gpu" : "cpu");
    run->device.uuid = text_or_null(info->uuid);
    run->device.driver = text_or_null(info->driver);
    run->environment = json_pack("{ss*}", "toolkit", *info->toolkit ? info->toolkit : NULL);
    run->extra = describe_source(settings);
    json_object_set_new(ww_run_source(run), "selection", describe_selection(settings->args, run));
    /* Until its sweep has come to the end, so that no one takes what it lacks for removed. */
    json_object_set_new(ww_run_source(run), "unfinished", json_true());
    if (settings->plan->shard.count && !target->is_idle) {
        run->shard = settings->plan->shard;
        run->shard.suite = ww_strdup(run->shard.suite);
        run->shard.unfinished = true;
    }
    if (ww_git_describe(settings->args->commit, settings->args->branch, &run->commit, err))
        return -1;
    return ww_run_check(run, err);
}

static void finish_run(ww_run *run)
{
    json_object_del(ww_run_source(run), "unfinished");
    run->shard.unfinished = false;
}

static bool has_failure(const ww_runs *runs)
{
    for (size_t i = 0; i < runs->count; i++)
        for (size_t j = 0; j < runs->at[i].results.count; j++)
            if (runs->at[i].results.at[j].status > WW_STATUS_SKIPPED)
                return true;
    return false;
}

/* An empty shard still has to say that it is there. */
static void drop_empty_runs(ww_runs *runs)
{
    size_t kept = 0;

    for (size_t i = 0; i < runs->count; i++) {
        if (runs->at[i].results.count || runs->at[i].shard.count)
            runs->at[kept++] = runs->at[i];
        else
            ww_run_free(&runs->at[i]);
    }
    runs->count = kept;
}

/* These return the exit code, or -1 with `err` filled. */
static int measure_and_record(const ww_sweep_settings *settings, ww_runs *runs, ww_err *err)
{
    const ww_targets *targets = settings->targets;
    int rc = 0;

    /* All at the start, since the checkout may move on while the first device is measured. */
    for (size_t i = 0; i < targets->count; i++)
        if (begin_run(settings, &targets->at[i], WW_PUSH(runs), err))
            return -1;
    if (ww_destinations_check(settings->args, err))
        return -1;
    for (size_t i = 0; i < runs->count && !rc && !ww_interrupted(); i++) {
        rc = ww_sweep(settings, &targets->at[i], &runs->at[i], err);
        if (!rc && !ww_interrupted())
            finish_run(&runs->at[i]);
    }
    int signal_number = ww_interrupted();
    drop_empty_runs(runs);
    if (signal_number)
        fprintf(stderr, "Interrupted%s.\n", runs->count ? "; keeping what was measured" : "");
    /* An --only that leaves nothing is no error, and an older file must not pass for its output. */
    bool has_output = runs->count || !settings->plan->jobs.count;
    if ((has_output && ww_destinations_write(settings->args, settings->plan, runs, err)) || rc)
        return -1;
    if (signal_number)
        return EXIT_SIGNALLED + signal_number;
    if (!has_output)
        return WW_FAIL(err, "no selected policy runs on the selected devices");
    return has_failure(runs) ? EXIT_FAILED_RESULT : EXIT_SUCCESS;
}

static int profile(const ww_sweep_settings *settings, ww_err *err)
{
    bool failed = false;

    for (size_t i = 0; i < settings->targets->count && !failed; i++)
        if (ww_profile(settings, &settings->targets->at[i], &failed, err))
            return -1;
    return failed ? EXIT_FAILED_RESULT : EXIT_SUCCESS;
}

static int tune(const ww_sweep_settings *settings, ww_err *err)
{
    bool failed = false;

    if (ww_tune(settings, &failed, err))
        return -1;
    if (ww_interrupted())
        return EXIT_SIGNALLED + ww_interrupted();
    return failed ? EXIT_FAILED_RESULT : EXIT_SUCCESS;
}

/* The devices are chosen for the whole plan, so that every shard comes to the same ones. */
static int choose_work(const ww_arguments *args, ww_plan *plan, ww_targets *targets, ww_err *err)
{
    if (ww_targets_choose(&args->devices, plan, targets, err))
        return -1;
    if (plan->only)
        ww_only_assign(targets, plan);
    if (args->tune && !plan->jobs.count)
        return WW_FAIL(err, "--only '%s' leaves nothing to tune", args->only);
    return ww_keep_shard(args, plan, err);
}

static int run_plan(const ww_arguments *args, ww_plan *plan, char **argv, ww_worker_command worker,
                    ww_err *err)
{
    ww_targets targets = {0};
    ww_sweep_settings settings = {args, plan, &targets, argv, worker};
    ww_runs runs = {0};

    if (!args->profile)
        ww_interrupts_hold();
    int code = choose_work(args, plan, &targets, err);
    if (!code)
        code = args->profile ? profile(&settings, err)
               : args->tune  ? tune(&settings, err)
                             : measure_and_record(&settings, &runs, err);
    if (!args->profile)
        ww_interrupts_restore();
    ww_runs_free(&runs);
    free(targets.at);
    return code;
}

static int run_command(ww_arguments *args, ww_plan *plan, int argc, char **argv,
                       ww_worker_command worker, ww_err *err)
{
    int parsed = ww_arguments_parse(argc, argv, args, err);

    if (parsed)
        return parsed == WW_OPTIONS_HELPED ? EXIT_SUCCESS : -1;
    if (args->version)
        return puts("warpwatch " WW_VERSION) < 0 ? EXIT_ERROR : EXIT_SUCCESS;
    if (ww_check_declarations(plan->benchmarks, plan->benchmark_count, err))
        return -1;
    if (args->list)
        return ww_list(args, plan, err);
    return ww_plan_make(args, plan, err) ? -1 : run_plan(args, plan, argv, worker, err);
}

static int run_program(const ww_benchmark *benchmarks, size_t count, int argc, char **argv,
                       ww_worker_command worker)
{
    ww_arguments args = {0};
    ww_plan plan = {benchmarks, count};
    ww_err err;

    setlocale(LC_NUMERIC, "C"); /* axis values name series, so 0.5 must never become 0,5 */
    if (ww_worker_begin()) {
        ww_worker_serve(benchmarks, count);
        return EXIT_SUCCESS;
    }
    int code = run_command(&args, &plan, argc, argv, worker, &err);
    if (code < 0) {
        char *message = ww_utf8_printable(err.message);

        fprintf(stderr, "%s: %s\n", program_invocation_short_name, message);
        free(message);
    }
    ww_plan_free(&plan);
    ww_arguments_free(&args);
    return code < 0 ? EXIT_ERROR : code;
}

void ww_bench_init(void)
{
    ww_worker_begin();
}

int ww_bench_main(const ww_benchmark *benchmarks, size_t count, int argc, char **argv)
{
    int code =
        run_program(benchmarks, count, argc, argv, (ww_worker_command){argv, "/proc/self/exe"});

    if (ww_worker_begin())
        exit(code); /* so that what follows this call happens only once */
    return code;
}

int ww_bench_run(const ww_benchmark *benchmarks, size_t count, int argc, char **argv,
                 char **worker_command)
{
    char *runner = program_invocation_short_name;

    program_invocation_short_name = basename(argv[0]); /* for messages, and for --only */
    int code = run_program(benchmarks, count, argc, argv, (ww_worker_command){worker_command});
    program_invocation_short_name = runner;
    return code;
}
