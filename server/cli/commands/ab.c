/* warpwatch ab */
#include <math.h>
#include <stdlib.h>
#include <unistd.h>

#include "core/run/git.h"
#include "server/cli/commands/ab_options.h"
#include "server/cli/commands/output.h"
#include "server/drive/ab/known.h"
#include "server/drive/ab/worktrees.h"

enum {
    MOST_SERIES_IN_COMMENT = 50, /* of more, Markdown only counts the unchanged ones */
};

typedef struct {
    const char *reproduce, *build;
    bool commits;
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
    {"commits", WW_OPT_FLAG, offsetof(ab_args, commits),
     .help = "OLD and NEW are commits, and one command follows them"},
    {"build", WW_OPT_TEXT, offsetof(ab_args, build), "COMMAND",
     .help = "with --commits, builds each in a temporary worktree"},
    {"changed-only", WW_OPT_FLAG, offsetof(ab_args, plan.changed_only),
     .help = "time only the states whose kernels differ"},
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
    WW_AB_OPTIONS(ab_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch ab [options] OLD NEW [-- ARGUMENT...]",
    "Runs two benchmark commands in interleaved rounds on one card and compares them, with no\n"
    "database. Each is one shell command line, and gets the ARGUMENTs. The harness, nvbench, "
    "Google\n"
    "Benchmark and commands that print their results work as they are; for others, write {out} "
    "for\n"
    "the file:\n"
    "\n"
    "  warpwatch ab old/bench new/bench -- -b scan\n"
    "  warpwatch ab './measure.sh old {out}' './measure.sh new {out}'\n"
    "  warpwatch ab --build make --commits main HEAD ./bench\n"
    "\n"
    "Exits with 1 for a confirmed slowdown or a new failure, and with 3 if NEW skips a series\n"
    "that OLD measures, or if none could be judged.",
    options,
};

static int check_operands(const ab_args *args, const ww_strings *operands, ww_err *err)
{
    if (args->commits)
        return operands->count == WW_AB_SIDES + 1
                   ? 0
                   : WW_FAIL(err, "--commits takes two commits and a command: warpwatch ab --build "
                                  "make --commits main HEAD ./bench");
    if (args->build)
        return WW_FAIL(err, "--build needs --commits");
    if (operands->count != WW_AB_SIDES || !*operands->at[0] || !*operands->at[1])
        return WW_FAIL(err, "ab takes two commands, each in quotes if it has arguments: "
                            "warpwatch ab 'old/bench -b scan' 'new/bench -b scan'");
    for (int side = 0; side < WW_AB_SIDES; side++)
        if (ww_ends_with(operands->at[side], ".json") && !access(operands->at[side], F_OK))
            return WW_FAIL(err, "'%s' is a file, not a command; 'warpwatch compare' takes files",
                           operands->at[side]);
    return 0;
}

/* Refuses all that can be refused before minutes of measuring. */
static int complete_plan(ab_args *args, const ww_strings *operands, const ww_strings *arguments,
                         ww_err *err)
{
    ww_ab_plan *plan = &args->plan;

    if (check_operands(args, operands, err))
        return -1;
    const char *last = operands->at[operands->count - 1];
    ww_ab_set_commands(plan, args->commits ? last : operands->at[0], last, arguments);
    if (args->reproduce && !isnan(plan->question.compare.floor))
        return WW_FAIL(err, "give --floor or --reproduce, which goes by its change's size");
    if (args->reproduce && plan->changed_only)
        return WW_FAIL(err, "give --changed-only or --reproduce, which times one state");
    if (args->reproduce && !(plan->question.known = ww_known_change_read(args->reproduce, err)))
        return -1;
    if (ww_form_check(&args->form, err) || ww_file_options_check(&args->files, err))
        return -1;
    return ww_ab_plan_complete(plan, err);
}

static json_t *compare_commits(ab_args *args, char *const *revisions, ww_err *err)
{
    char *shas[WW_AB_SIDES] = {ww_git_resolve(revisions[0]), ww_git_resolve(revisions[1])};
    ww_worktrees trees = {&args->plan, args->build};
    int rc = ww_worktrees_open(&trees, err);

    if (!shas[0] || !shas[1])
        rc = WW_FAIL(err, "this checkout has no commit '%.80s'", revisions[shas[0] ? 1 : 0]);
    for (int side = 0; side < WW_AB_SIDES && !rc; side++)
        rc = ww_worktrees_build(&trees, side, args->plan.commits[side] = shas[side], err);
    json_t *report = rc ? NULL : ww_ab_compare(&args->plan, err);
    ww_worktrees_close(&trees);
    free(shas[0]);
    free(shas[1]);
    return report;
}

static int ab(ab_args *args, const ww_strings *operands, const ww_strings *arguments, ww_err *err)
{
    if (complete_plan(args, operands, arguments, err))
        return -1;
    json_t *report =
        args->commits ? compare_commits(args, operands->at, err) : ww_ab_compare(&args->plan, err);
    bool complete = !args->form.markdown ||
                    json_array_size(json_object_get(report, "series")) <= MOST_SERIES_IN_COMMENT;
    int code = report ? ww_print_report(report, &args->form, complete, err) : -1;

    json_decref(report);
    return code;
}

int ww_command_ab(int argc, char **argv, ww_err *err)
{
    ab_args args = {.plan = ww_ab_plan_new(&args.files, ww_say)};
    ww_strings operands = {0}, arguments = {0};
    int own = ww_split_arguments(argc, argv, &arguments);
    int parsed = ww_options_parse(&command_line, own, argv, &args, &operands, err);
    int code = parsed ? ww_exit_after_options(parsed) : ab(&args, &operands, &arguments, err);

    ww_ab_plan_free(&args.plan);
    ww_file_options_free(&args.files);
    ww_strings_free(&arguments);
    ww_strings_free(&operands);
    return code;
}
