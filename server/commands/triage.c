/* warpwatch triage */
#include "server/analysis/triage.h"

#include <stdlib.h>

#include "core/alloc.h"
#include "core/git.h"
#include "server/commands/output.h"

typedef struct {
    const char *db, *commit;
    ww_form form;
    ww_triage triage;
} triage_args;

static const ww_option options[] = {
    WW_DB_OPTION(triage_args),
    {"commit", WW_OPT_TEXT, offsetof(triage_args, commit), "SHA",
     .help = "all changes that came with this commit"},
    {"note", WW_OPT_TEXT, offsetof(triage_args, triage.note), "TEXT", .help = "why"},
    {"link", WW_OPT_TEXT, offsetof(triage_args, triage.link), "URL", .help = "where it is tracked"},
    WW_JSON_OPTION(triage_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch triage acknowledge|ignore|reopen [options] [ID...]",
    "Acknowledges a change as real and known, ignores it as of no concern, or reopens it. Only\n"
    "open changes fail a check. An id may be cut short. Triage stays through re-analysis.",
    options,
};

static const struct {
    const char *name, *state;
} actions[] = {{"acknowledge", "acknowledged"}, {"ignore", "ignored"}, {"reopen", "open"}};

static int triage(triage_args *args, const ww_strings *words, ww_err *err)
{
    if (words->count < (args->commit ? 1 : 2))
        return WW_FAIL(err, "triage needs an action, and ids or --commit; usage: %s",
                       command_line.usage);
    int action =
        ww_find_name("action", words->at[0], actions, WW_COUNT(actions), sizeof *actions, err);
    ww_db *db = action < 0 ? NULL : ww_db_open(args->db, WW_DB_EXISTING, err);
    if (!db)
        return -1;
    char *sha = args->commit ? ww_git_resolve(args->commit) : NULL;
    args->triage.state = actions[action].state;
    json_t *changes = ww_triage_changes(db, &(ww_strings){words->at + 1, words->count - 1},
                                        sha ? sha : args->commit, &args->triage, err);
    free(sha);
    ww_db_close(db);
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
