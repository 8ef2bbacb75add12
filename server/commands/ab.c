/* warpwatch ab */
#include <math.h>
#include <stdlib.h>

#include "core/alloc.h"
#include "server/ab/folder.h"
#include "server/ab/judge.h"
#include "server/ab/known.h"
#include "server/ab/pairs.h"
#include "server/ab/shell.h"
#include "server/ab/side.h"
#include "server/commands/file_options.h"
#include "server/commands/output.h"

enum {
    ROUND_LIMIT = 1000
};

typedef struct {
    int rounds, max_rounds, timeout_s;
    const char *reproduce, *keep;
    ww_form form;
    ww_file_options files;
    ww_ab_question question;
} ab_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    ww_fail_on *fail_on = &((ab_args *)args)->question.compare.fail_on;

    if (ww_parse_fail_on(value, fail_on, err))
        return -1;
    return fail_on->open || fail_on->outpaced ? WW_FAIL(err, "ab knows only 'provisional'") : 0;
}

static int set_floor(void *args, const char *value, ww_err *err)
{
    return ww_parse_percent(value, &((ab_args *)args)->question.compare.floor, err);
}

static const ww_option options[] = {
    {"rounds", WW_OPT_INT, offsetof(ab_args, rounds), "N", .min = 2, .max = ROUND_LIMIT,
     .help = "run each command this often (default: 4)"},
    {"max-rounds", WW_OPT_INT, offsetof(ab_args, max_rounds), "N", .min = 2, .max = ROUND_LIMIT,
     .help = "go on up to this while a series is undecided (default: --rounds, or 16)"},
    {"timeout", WW_OPT_INT, offsetof(ab_args, timeout_s), "SECONDS", .initial = "3600", .min = 1,
     .max = 1e7, .help = "give up on a command that runs this long"},
    {"floor", WW_OPT_CALL, .value = "PERCENT", .call = set_floor,
     .help = "the smallest change to report, instead of 1%"},
    {"fail-on", WW_OPT_CALL, .value = "provisional", .call = add_fail_on,
     .help = "also fail on a slowdown that is likely, but not confirmed"},
    {"reproduce", WW_OPT_TEXT, offsetof(ab_args, reproduce), "FILE",
     .help = "only ask if NEW has the change from 'changes --id ID --json'; 1 is yes"},
    {"keep", WW_OPT_TEXT, offsetof(ab_args, keep), "FOLDER",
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

typedef struct {
    const ab_args *args;
    ww_ab_setting setting;
    ww_ab_side sides[WW_AB_SIDES];
    ww_ab_rounds rounds;
} comparison;

static int play_round(comparison *job, ww_err *err)
{
    int round = job->rounds.count, rc = 0;

    for (int place = 0; place < WW_AB_SIDES && !rc; place++) {
        ww_ab_turn turn = {ww_ab_side_at(round, place), round};
        ww_runs runs = {0};

        rc = ww_ab_measure(&job->setting, &job->sides[turn.side], round + 1, &runs, err) ||
             ww_ab_rounds_add(&job->rounds, turn, &runs, err);
        ww_runs_free(&runs);
    }
    return rc ? -1 : 0;
}

/* Further rounds come in twos, so that each side goes first equally often. */
static json_t *play_until_decided(comparison *job, ww_err *err)
{
    const ab_args *args = job->args;
    size_t undecided = 0;

    for (int goal = args->rounds;; goal = WW_MIN(goal / 2 * 2 + 2, args->max_rounds)) {
        while (job->rounds.count < goal) {
            if (undecided)
                ww_say("round %d of at most %d, for %zu undecided series", job->rounds.count + 1,
                       args->max_rounds, undecided);
            else
                ww_say("round %d of %d", job->rounds.count + 1, goal);
            if (play_round(job, err))
                return NULL;
        }
        json_t *report = ww_ab_judge(&job->rounds, &args->question, &undecided, err);
        if (!report || !undecided || goal == args->max_rounds)
            return report;
        json_decref(report);
    }
}

static json_t *compare_commands(const ab_args *args, char *const *commands, ww_err *err)
{
    ww_shell_defer_signals();
    char *folder = ww_ab_folder_open(args->keep, err);
    comparison job = {args,
                      {folder, &args->files, args->timeout_s, {ww_say, json_object()}},
                      {{"old", commands[WW_AB_OLD]}, {"new", commands[WW_AB_NEW]}}};
    json_t *report = folder ? play_until_decided(&job, err) : NULL;

    ww_ab_rounds_free(&job.rounds);
    json_decref(job.setting.remarks.said);
    ww_ab_folder_close(folder);
    ww_shell_deliver_signals();
    json_object_set_new(json_object_get(report, "base"), "command",
                        ww_json_text(commands[WW_AB_OLD]));
    json_object_set_new(json_object_get(report, "commit"), "command",
                        ww_json_text(commands[WW_AB_NEW]));
    return report;
}

/* All that can be refused before minutes of measuring. */
static int complete_args(ab_args *args, const ww_strings *commands, ww_err *err)
{
    if (commands->count != WW_AB_SIDES || !*commands->at[0] || !*commands->at[1])
        return WW_FAIL(err, "ab takes two commands, each in quotes if it has arguments: "
                            "warpwatch ab 'old/bench -b scan' 'new/bench -b scan'");
    if (!args->max_rounds)
        args->max_rounds = args->rounds ? args->rounds : WW_AB_MAX_ROUNDS;
    if (!args->rounds)
        args->rounds = WW_MIN(WW_AB_ROUNDS, args->max_rounds);
    if (args->rounds > args->max_rounds)
        return WW_FAIL(err, "--rounds %d is more than --max-rounds %d", args->rounds,
                       args->max_rounds);
    if (args->reproduce && !isnan(args->question.compare.floor))
        return WW_FAIL(err, "give --floor or --reproduce, which goes by its change's size");
    if (args->reproduce && !(args->question.known = ww_known_change_read(args->reproduce, err)))
        return -1;
    return ww_form_check(&args->form, err) || ww_file_options_check(&args->files, err) ? -1 : 0;
}

static int ab(ab_args *args, const ww_strings *commands, ww_err *err)
{
    json_t *report =
        complete_args(args, commands, err) ? NULL : compare_commands(args, commands->at, err);
    int code = report ? ww_print_report(report, &args->form, true, err) : -1;

    json_decref(report);
    return code;
}

int ww_command_ab(int argc, char **argv, ww_err *err)
{
    ab_args args = {.question.compare.floor = NAN};
    ww_strings commands = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &commands, err);
    int code = parsed ? ww_exit_after_options(parsed) : ab(&args, &commands, err);

    json_decref(args.question.known);
    ww_strings_free(&args.files.labels);
    ww_strings_free(&commands);
    return code;
}
