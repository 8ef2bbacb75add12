/* warpwatch ab */
#include <math.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "server/cli/commands/file_options.h"
#include "server/cli/commands/output.h"
#include "server/drive/ab/comparison.h"
#include "server/drive/ab/known.h"
#include "server/drive/ab/pairs.h"

enum {
    ROUND_LIMIT = 1000,
    MOST_SERIES_IN_COMMENT = 50, /* of more, Markdown only counts the unchanged ones */
};

typedef struct {
    const char *reproduce;
    ww_form form;
    ww_file_options files;
    ww_ab_plan plan;
} ab_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    ww_fail_on *fail_on = &((ab_args *)args)->plan.question.compare.fail_on;

    if (ww_parse_fail_on(value, fail_on, err))
        return -1;
    return fail_on->open || fail_on->outpaced ? WW_FAIL(err, "ab knows only 'provisional'") : 0;
}

static int set_floor(void *args, const char *value, ww_err *err)
{
    return ww_parse_percent(value, &((ab_args *)args)->plan.question.compare.floor, err);
}

static const ww_option options[] = {
    {"rounds", WW_OPT_INT, offsetof(ab_args, plan.rounds), "N", .min = 2, .max = ROUND_LIMIT,
     .help = "run each command this often (default: 4)"},
    {"max-rounds", WW_OPT_INT, offsetof(ab_args, plan.max_rounds), "N", .min = 2,
     .max = ROUND_LIMIT, .help = "go on up to N while undecided (default: --rounds, or 16)"},
    {"timeout", WW_OPT_INT, offsetof(ab_args, plan.timeout_s), "SECONDS", .initial = "3600",
     .min = 1, .max = 1e7, .help = "give up on a command that runs this long"},
    {"floor", WW_OPT_CALL, .value = "PERCENT", .call = set_floor,
     .help = "the smallest change to report, instead of 1%"},
    {"fail-on", WW_OPT_CALL, .value = "LIST", .call = add_fail_on,
     .help = "also fail on: provisional"},
    {"reproduce", WW_OPT_TEXT, offsetof(ab_args, reproduce), "FILE",
     .help = "exit with 1 if NEW has the change of 'changes --id ID --json'"},
    {"keep", WW_OPT_TEXT, offsetof(ab_args, plan.keep), "FOLDER",
     .help = "keep each command's results and output there"},
    WW_JSON_OPTION(ab_args),
    WW_MARKDOWN_OPTION(ab_args),
    WW_RESHAPING_OPTIONS(ab_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch ab [options] OLD NEW",
    "Runs two benchmark commands in interleaved rounds on one card and compares them, with no\n"
    "database. Each is one shell command line. The harness, nvbench, Google Benchmark and "
    "commands\n"
    "that print their JSON work as they are; for others, write {out} for the file:\n"
    "\n"
    "  warpwatch ab 'old/bench -b scan' 'new/bench -b scan'\n"
    "  warpwatch ab './measure.sh old {out}' './measure.sh new {out}'\n"
    "\n"
    "Exits with 1 for a confirmed slowdown or a new failure, and with 3 if no series could be\n"
    "judged.",
    options,
};

static int choose_rounds(ww_ab_plan *plan, ww_err *err)
{
    int most = plan->question.known ? WW_AB_MAX_ROUNDS_AGAINST : WW_AB_MAX_ROUNDS;

    if (!plan->max_rounds)
        plan->max_rounds = plan->rounds ? plan->rounds : most;
    if (!plan->rounds)
        plan->rounds = WW_MIN(WW_AB_ROUNDS, plan->max_rounds);
    if (plan->rounds > plan->max_rounds)
        return WW_FAIL(err, "--rounds %d is more than --max-rounds %d", plan->rounds,
                       plan->max_rounds);
    return 0;
}

/* Refuses all that can be refused before minutes of measuring. */
static int complete_plan(ab_args *args, const ww_strings *commands, ww_err *err)
{
    ww_ab_plan *plan = &args->plan;

    if (commands->count != WW_AB_SIDES || !*commands->at[0] || !*commands->at[1])
        return WW_FAIL(err, "ab takes two commands, each in quotes if it has arguments: "
                            "warpwatch ab 'old/bench -b scan' 'new/bench -b scan'");
    for (int side = 0; side < WW_AB_SIDES; side++)
        if (ww_ends_with(commands->at[side], ".json") && !access(commands->at[side], F_OK))
            return WW_FAIL(err, "'%s' is a file, not a command; 'warpwatch compare' takes files",
                           commands->at[side]);
    plan->commands = commands->at;
    plan->files = &args->files;
    plan->say = ww_say;
    if (args->reproduce && !isnan(plan->question.compare.floor))
        return WW_FAIL(err, "give --floor or --reproduce, which goes by its change's size");
    if (args->reproduce && !(plan->question.known = ww_known_change_read(args->reproduce, err)))
        return -1;
    if (ww_form_check(&args->form, err) || ww_file_options_check(&args->files, err))
        return -1;
    return choose_rounds(plan, err);
}

static int ab(ab_args *args, const ww_strings *commands, ww_err *err)
{
    json_t *report = complete_plan(args, commands, err) ? NULL : ww_ab_compare(&args->plan, err);
    bool complete = !args->form.markdown ||
                    json_array_size(json_object_get(report, "series")) <= MOST_SERIES_IN_COMMENT;
    int code = report ? ww_print_report(report, &args->form, complete, err) : -1;

    json_decref(report);
    return code;
}

int ww_command_ab(int argc, char **argv, ww_err *err)
{
    ab_args args = {.plan.question.compare.floor = NAN};
    ww_strings commands = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &commands, err);
    int code = parsed ? ww_exit_after_options(parsed) : ab(&args, &commands, err);

    json_decref(args.plan.question.known);
    ww_strings_free(&args.files.labels);
    ww_strings_free(&commands);
    return code;
}
