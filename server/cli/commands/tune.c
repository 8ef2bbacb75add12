/* warpwatch tune */
#include "server/drive/tune/tune.h"

#include "core/base/process.h"
#include "core/run/shard.h"
#include "core/tune/finals.h"
#include "server/cli/commands/file_options.h"
#include "server/cli/commands/output.h"
#include "server/cli/print/print.h"

typedef struct {
    ww_strings ranges;
    const char *shard;
    bool nvbench;
    ww_form form;
    ww_file_options files;
    ww_tune_plan plan;
} tune_args;

#define PLAN(member) offsetof(tune_args, plan.member)

static const ww_option options[] = {
    {"range", WW_OPT_LIST, offsetof(tune_args, ranges), "MACRO=VALUES",
     .help = "a parameter: START:END:STEP, with the end included, or a list A,B,C"},
    {"ranges", WW_OPT_LIST, PLAN(range_files), "FILE",
     .help = "take the parameters from a source's '// %RANGE%' comments, as CUB has them"},
    {"build", WW_OPT_TEXT, PLAN(build), "COMMAND",
     .help = "builds {program} with the macros in {header}"},
    {"run", WW_OPT_TEXT, PLAN(program.command), "COMMAND", .initial = WW_PROGRAM_PLACEHOLDER,
     .help = "measures it, as a PROGRAM of 'run' does"},
    {"check", WW_OPT_TEXT, PLAN(check), "COMMAND",
     .help = "exits with 0 if a variant's output is right; it may use {program} and {header}"},
    {"budget", WW_OPT_INT, PLAN(budget_s), "SECONDS", .initial = "600", .max = 1e7,
     .help = "about how long this takes; 0 only confirms what the progress has"},
    WW_JSON_OPTION(tune_args),
    {"start", WW_OPT_LIST, PLAN(starts), "VARIANT",
     .help = "try this first, as in ITEMS=19,THREADS=512 or ipt_19.tpb_512"},
    {"progress", WW_OPT_TEXT, PLAN(progress), "FOLDER",
     .help = "keep the progress here, also after the end; several jobs may share it"},
    {"shard", WW_OPT_TEXT, offsetof(tune_args, shard), "I/N",
     .help = "try part I, from 0, of N of the variants; or none (default: as a Slurm array says)"},
    {"jobs", WW_OPT_INT, PLAN(jobs), "N", 'j', .min = 1, .max = 4096,
     .help = "builds at a time (default: one for each core)"},
    {"overlap", WW_OPT_FLAG, PLAN(overlap),
     .help = "build while measuring, although the results do not say that they are a GPU's"},
    {"time-duplicates", WW_OPT_FLAG, PLAN(time_duplicates),
     .help = "also time variants with the same kernels, whose arguments may differ"},
    {"rounds", WW_OPT_INT, PLAN(rounds), "N", .initial = "10", .min = WW_LEAST_FINAL_ROUNDS,
     .max = 1000, .help = "of the finals; more than 4 only while the budget lasts"},
    {"timeout", WW_OPT_INT, PLAN(setting.timeout_s), "SECONDS", .min = 1, .max = 1e7,
     .help = "of one run (default: 5 s and ten times the baseline's)"},
    {"build-timeout", WW_OPT_INT, PLAN(build_timeout_s), "SECONDS", .min = 1, .max = 1e7,
     .help = "of one build or check (default: 30 s and ten times the longest so far)"},
    {"seed", WW_OPT_INT, PLAN(seed), "N", .min = 1, .max = 2e9,
     .help = "for the search's choices (default: a random one)"},
    {"nvbench", WW_OPT_FLAG, offsetof(tune_args, nvbench),
     .help = "take the program for nvbench's, without asking it"},
    WW_READING_OPTIONS(tune_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch tune --range MACRO=VALUES... --build COMMAND [options] [-- ARGUMENT...]",
    "Searches the compile-time parameters of a benchmark program, and confirms the best against\n"
    "the baseline in fresh rounds. The program may be of any kind that 'run' takes.\n"
    "\n"
    "  warpwatch tune --range ITEMS=7:24:1 --range THREADS=128:1024:32 \\\n"
    "      --build 'nvcc -include {header} bench.cu -o {program}' --check '{program} --verify'\n"
    "\n"
    "{header} defines each parameter as a macro. For the baseline it defines only TUNE_BASE, as "
    "1.\n"
    "After an interruption, the same command goes on. Exits with 3 if no variant could be ranked.",
    options,
};

/* A --range may narrow one of a file's. */
static int complete_plan(tune_args *args, ww_err *err)
{
    ww_tune_plan *plan = &args->plan;

    for (size_t i = 0; i < plan->range_files.count; i++)
        if (ww_ranges_read(&plan->ranges, plan->range_files.at[i], err))
            return -1;
    for (size_t i = 0; i < args->ranges.count; i++)
        if (ww_ranges_add(&plan->ranges, args->ranges.at[i], err))
            return -1;
    plan->jobs = plan->jobs ? plan->jobs : ww_usable_cpus();
    plan->program.kind = args->nvbench ? &ww_kind_nvbench : NULL;
    return ww_shard_choose(args->shard, &plan->shard, err) ||
                   ww_file_options_check(&args->files, err)
               ? -1
               : 0;
}

static int tune(tune_args *args, ww_err *err)
{
    json_t *report = complete_plan(args, err) ? NULL : ww_tune_program(&args->plan, err);

    if (!report)
        return -1;
    ww_print_answer(&args->form, report, ww_print_tuning, report);
    bool has_ranked = ww_json_int(json_object_get(report, "variants"), "timed");
    json_decref(report);
    return has_ranked ? WW_EXIT_OK : WW_EXIT_NOTHING_TO_COMPARE;
}

int ww_command_tune(int argc, char **argv, ww_err *err)
{
    tune_args args = {.plan = {.program = {.name = "the baseline", .title = "the baseline"},
                               .setting = {&args.files, .remarks = {ww_say, json_object()}}}};
    int own = ww_split_arguments(argc, argv, &args.plan.program.arguments);
    int parsed = ww_options_parse(&command_line, own, argv, &args, NULL, err);
    int code = parsed ? ww_exit_after_options(parsed) : tune(&args, err);

    json_decref(args.plan.setting.remarks.said);
    ww_strings_free(&args.plan.program.arguments);
    ww_strings_free(&args.plan.range_files);
    ww_strings_free(&args.plan.starts);
    ww_strings_free(&args.ranges);
    ww_ranges_free(&args.plan.ranges);
    ww_file_options_free(&args.files);
    return code;
}
