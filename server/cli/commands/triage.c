/* warpwatch triage */
#include "server/judge/analysis/triage.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/git.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

typedef struct {
    ww_source_args source;
    const char *commit, *up_to;
    ww_form form;
    ww_triage triage;
} triage_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(triage_args),
    {"commit", WW_OPT_TEXT, offsetof(triage_args, commit), "SHA",
     .help = "all changes that came with this commit"},
    {"up-to", WW_OPT_TEXT, offsetof(triage_args, up_to), "SHA",
     .help = "all open changes that came with this commit or before"},
    {"note", WW_OPT_TEXT, offsetof(triage_args, triage.note), "TEXT", .help = "why"},
    {"link", WW_OPT_TEXT, offsetof(triage_args, triage.link), "URL", .help = "where it is tracked"},
    WW_JSON_OPTION(triage_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch triage acknowledge|ignore|reopen [options] [ID...]",
    "Acknowledges a change as real and known, ignores it as of no concern, or reopens it. Only\n"
    "open changes fail a check. An id may be cut short. Triage covers the change as it is now:\n"
    "if it grows or fails in another way, it is a new change.",
    options,
};

static const struct {
    const char *name, *state;
} actions[] = {{"acknowledge", "acknowledged"}, {"ignore", "ignored"}, {"reopen", "open"}};

static int triage(triage_args *args, const ww_strings *words, ww_err *err)
{
    if (words->count < (args->commit || args->up_to ? 1 : 2))
        return WW_FAIL(err, "triage needs an action, and ids, --commit or --up-to; usage: %s",
                       command_line.usage);
    int action =
        ww_find_name("action", words->at[0], actions, WW_COUNT(actions), sizeof *actions, err);
    if (action < 0)
        return -1;
    char *sha = args->commit ? ww_git_resolve(args->commit) : NULL;
    char *last = args->up_to ? ww_git_resolve(args->up_to) : NULL;
    const ww_triage_choice choice = {
        {words->at + 1, words->count - 1}, sha ? sha : args->commit, last ? last : args->up_to};
    json_t *changes = NULL;
    ww_source source;

    args->triage.state = actions[action].state;
    if (!ww_source_open(&args->source, &source, err))
        changes = source.db ? ww_triage_changes(source.db, &choice, &args->triage, err)
                            : ww_remote_triage_changes(&source.remote, &choice, &args->triage, err);
    ww_source_close(&source);
    free(sha);
    free(last);
    return ww_print_changes(changes, &args->form, err);
}

int ww_command_triage(int argc, char **argv, ww_err *err)
{
    triage_args args = {0};
    ww_strings words = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &words, err);
    int code = parsed ? ww_exit_after_options(parsed) : triage(&args, &words, err);

    ww_strings_free(&words);
    return code;
}
