/* warpwatch run */
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/run/git.h"
#include "core/run/shard.h"
#include "server/cli/commands/file_options.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/drive/night/night.h"

typedef struct {
    ww_source_args source;
    const char *commit, *branch, *shard, *markdown, *junit;
    ww_strings variants, range_files;
    bool nvbench;
    int retries;
    ww_form form;
    ww_file_options files;
    ww_night_plan plan;
} run_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    return ww_parse_fail_on(value, &((run_args *)args)->plan.request.fail_on, err);
}

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(run_args),
    {"no-store", WW_OPT_FLAG, offsetof(run_args, plan.no_store),
     .help = "only judge, as for a pull request; that needs no token"},
    {"changed-only", WW_OPT_FLAG, offsetof(run_args, plan.changed_only),
     .help = "time only the states whose kernels differ from the base's"},
    {"reruns", WW_OPT_INT, offsetof(run_args, plan.reruns), "N", .initial = "5", .max = 1000,
     .help = "measure what is in doubt again at most this often"},
    {"budget", WW_OPT_INT, offsetof(run_args, plan.budget_s), "SECONDS", .initial = "3600",
     .max = 1e7, .help = "begin no further rerun once reruns have taken this long"},
    {"timeout", WW_OPT_INT, offsetof(run_args, plan.setting.timeout_s), "SECONDS", .min = 1,
     .max = 1e7, .help = "stop a program that runs this long, and go on with the next"},
    {"measure-into", WW_OPT_TEXT, offsetof(run_args, plan.measure_into), "FOLDER",
     .help = "only measure, as one shard of several"},
    {"judge-from", WW_OPT_TEXT, offsetof(run_args, plan.judge_from), "FOLDER",
     .help = "do the rest, once every shard has ended"},
    {"shard", WW_OPT_TEXT, offsetof(run_args, shard), "I/N",
     .help = "measure part I, from 0, of N; or none (default: as a Slurm array says)"},
    {"markdown", WW_OPT_TEXT, offsetof(run_args, markdown), "FILE",
     .help = "also write the verdict as Markdown"},
    {"junit", WW_OPT_TEXT, offsetof(run_args, junit), "FILE", .help = "also write JUnit XML"},
    WW_JSON_OPTION(run_args),
    {"fail-on", WW_OPT_CALL, .value = "LIST", .call = add_fail_on, .help = "as for 'check'"},
    {"base", WW_OPT_TEXT, offsetof(run_args, plan.request.base.name), "SHA",
     .help = "judge against this commit instead of the merge base"},
    {"commit", WW_OPT_TEXT, offsetof(run_args, commit), "SHA",
     .help = "the commit that was built (default: the checkout's)"},
    {"branch", WW_OPT_TEXT, offsetof(run_args, branch), "NAME", .help = "its branch"},
    {"nvbench", WW_OPT_FLAG, offsetof(run_args, nvbench),
     .help = "take every program for nvbench's, without asking it"},
    {"retries", WW_OPT_INT, offsetof(run_args, retries), "N", .env = "WARPWATCH_RETRIES",
     .initial = "6", .max = 1000, .help = "of a server that is down, after pauses that double"},
    {"variant", WW_OPT_LIST, offsetof(run_args, variants), "[NAME:]MACROS",
     .help = "also measure this as a candidate policy, as in tuned:ITEMS=19,THREADS=512"},
    {"build", WW_OPT_TEXT, offsetof(run_args, plan.candidates.build), "COMMAND",
     .help = "builds a variant, as for 'tune'; and the default too, if PROGRAM has {program}"},
    {"ranges", WW_OPT_LIST, offsetof(run_args, range_files), "FILE",
     .help = "a source with '// %RANGE%' comments, so that MACROS may be ipt_19.tpb_512"},
    {"build-timeout", WW_OPT_INT, offsetof(run_args, plan.candidates.build_timeout_s), "SECONDS",
     .initial = "1800", .min = 1, .max = 1e7, .help = "stop a build that runs this long"},
    WW_RESHAPING_OPTIONS(run_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch run [options] PROGRAM... [-- ARGUMENT...]",
    "Runs each benchmark PROGRAM with the ARGUMENTs, stores the results, measures again what is "
    "in\n"
    "doubt, and prints the verdict. nvbench, Google Benchmark and harness programs work as they "
    "are.\n"
    "Any other is a shell command in quotes, which prints its results or writes them to {out}:\n"
    "\n"
    "  warpwatch run build/bin/*.bench -- -d 0\n"
    "  warpwatch run 'python3 measure.py --output {out}'\n"
    "\n"
    "Exits with 1 for a regression or a failed result, with 2 for a problem such as a program "
    "that\n"
    "crashed or a server that is down, and with 3 if nothing could be judged after the first "
    "night.",
    options,
};

/* The harness has these options too, and they describe the whole job. */
static bool is_of_job(const char *word)
{
    static const char *const names[] = {"--shard", "--commit", "--branch"};

    for (size_t i = 0; i < WW_COUNT(names); i++)
        if (ww_is_option(word, names[i]))
            return true;
    return false;
}

/* Sorts the command line into warpwatch's own words and the programs' arguments. */
static void sort_words(int argc, char **argv, ww_strings *own, ww_strings *arguments)
{
    ww_strings rest = {0};

    ww_strings_extend(own, &(ww_strings){argv, (size_t)ww_split_arguments(argc, argv, &rest)});
    for (size_t i = 0; i < rest.count; i++) {
        bool taken = is_of_job(rest.at[i]);

        ww_strings_add(taken ? own : arguments, rest.at[i]);
        if (taken && !strchr(rest.at[i], '=') && i + 1 < rest.count)
            ww_strings_add(own, rest.at[++i]);
    }
    ww_strings_free(&rest);
}

static int choose_shard(run_args *args, ww_err *err)
{
    ww_night_plan *plan = &args->plan;

    if (plan->changed_only && (plan->measure_into || plan->judge_from))
        return WW_FAIL(err, "--changed-only needs the history before it measures, so it cannot be "
                            "divided into shards");
    if (plan->judge_from)
        return plan->measure_into ? WW_FAIL(err, "give --measure-into or --judge-from, not both")
                                  : 0;
    if (ww_shard_choose(args->shard, &plan->shard, err))
        return -1;
    if (plan->shard.count && !plan->measure_into)
        return WW_FAIL(err,
                       "this is shard %d/%d, which cannot be judged alone; give --measure-into "
                       "FOLDER, or --shard none to measure everything",
                       plan->shard.index, plan->shard.count);
    return 0;
}

static int plan_candidates(run_args *args, ww_err *err)
{
    ww_night_plan *plan = &args->plan;
    ww_ranges ranges = {0};
    int rc = 0;

    for (size_t i = 0; i < args->range_files.count && !rc; i++)
        rc = ww_ranges_read(&ranges, args->range_files.at[i], err);
    if (!rc && args->variants.count && args->files.policy_axis)
        rc = WW_FAIL(err,
                     "give --variant or --policy-axis, not both, since each names the policies");
    if (!rc && args->variants.count && plan->changed_only)
        rc = WW_FAIL(err, "give --variant or --changed-only, not both, since a variant can change "
                          "while the default does not");
    if (!rc)
        rc = ww_candidates_plan(&plan->candidates, &args->variants, &ranges, plan->suite.at,
                                plan->suite.count, err);
    ww_ranges_free(&ranges);
    return rc;
}

static int check_output(const char *path, ww_err *err)
{
    return path && (ww_make_parents(path, err) || ww_file_check_writable(path, err)) ? -1 : 0;
}

static int open_history(run_args *args, ww_source *source, ww_err *err)
{
    if (args->plan.measure_into)
        return 0;
    if ((args->plan.no_store ? ww_source_open : ww_source_create)(&args->source, source, err))
        return -1;
    source->remote.retries = args->retries;
    args->plan.source = source;
    return 0;
}

static int describe_commit(run_args *args, ww_err *err)
{
    const ww_commit *commit = &args->plan.commit;

    if (ww_git_describe(args->commit, args->branch, &args->plan.commit, err))
        return -1;
    if (!args->plan.no_store && !strcmp(commit->sha, WW_UNKNOWN_COMMIT))
        return WW_FAIL(err, "this is no checkout or CI job, so say what was built with --commit");
    if (!args->plan.no_store && commit->dirty)
        ww_say("the checkout has uncommitted changes, so these results stay out of the trend");
    return 0;
}

static int conclude(const run_args *args, const json_t *report, ww_err *err)
{
    bool has_problems = json_array_size(json_object_get(report, "problems"));

    if (args->plan.measure_into)
        return has_problems ? WW_EXIT_ERROR : WW_EXIT_OK;
    int code = ww_print_report(report, &args->form, false, err);
    if (ww_write_markdown(args->markdown, report, err) || ww_write_junit(args->junit, report, err))
        return -1;
    if (has_problems)
        return WW_EXIT_ERROR;
    return code == WW_EXIT_NOTHING_TO_COMPARE && ww_json_flag(report, "first_night") ? WW_EXIT_OK
                                                                                     : code;
}

static int run(run_args *args, const ww_strings *programs, const ww_strings *arguments, ww_err *err)
{
    ww_night_plan *plan = &args->plan;
    char *base = plan->request.base.name ? ww_git_resolve(plan->request.base.name) : NULL;
    ww_source source = {0};

    plan->request.base.sha = base;
    bool refused = ww_suite_open(programs, arguments, args->nvbench ? &ww_kind_nvbench : NULL,
                                 &plan->suite, err) ||
                   plan_candidates(args, err) || choose_shard(args, err) ||
                   ww_file_options_check(&args->files, err) || describe_commit(args, err) ||
                   check_output(args->markdown, err) || check_output(args->junit, err) ||
                   open_history(args, &source, err);
    json_t *report = refused ? NULL : ww_night_run(plan, err);
    int code = report ? conclude(args, report, err) : -1;

    json_decref(report);
    ww_source_close(&source);
    ww_commit_free(&plan->commit);
    ww_suite_free(&plan->suite);
    ww_candidates_free(&plan->candidates);
    free(base);
    return code;
}

int ww_command_run(int argc, char **argv, ww_err *err)
{
    run_args args = {.plan.setting = {&args.files, .remarks = {ww_say, json_object()},
                                      .retries_in_parts = true}};
    ww_strings own = {0}, programs = {0}, arguments = {0};

    sort_words(argc, argv, &own, &arguments);
    int parsed = ww_options_parse(&command_line, (int)own.count, own.at, &args, &programs, err);
    int code = parsed           ? ww_exit_after_options(parsed)
               : programs.count ? run(&args, &programs, &arguments, err)
                                : WW_FAIL(err, "no program to run; usage: %s", command_line.usage);

    json_decref(args.plan.setting.remarks.said);
    ww_file_options_free(&args.files);
    ww_strings_free(&args.variants);
    ww_strings_free(&args.range_files);
    ww_strings_free(&arguments);
    ww_strings_free(&programs);
    ww_strings_free(&own);
    return code;
}
