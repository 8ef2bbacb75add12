/* warpwatch runs */
#include <stdlib.h>
#include <strings.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/git.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/run_filter.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/print.h"

typedef struct {
    ww_source_args source;
    const char *note;
    int limit;
    bool yes;
    ww_form form;
    ww_run_filter filter;
} runs_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(runs_args),
    WW_RUN_FILTER_OPTIONS(runs_args),
    {"limit", WW_OPT_INT, offsetof(runs_args, limit), "N", .initial = "50", .max = 1e9,
     .help = "list only the newest; 0 lists all"},
    {"note", WW_OPT_TEXT, offsetof(runs_args, note), "TEXT", .help = "why runs are excluded"},
    {"yes", WW_OPT_FLAG, offsetof(runs_args, yes), .help = "delete without asking"},
    WW_JSON_OPTION(runs_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch runs [options] [list|exclude|restore|delete [ID]]",
    "Lists the runs that the id, which may be cut short, and the options choose. 'exclude' takes\n"
    "them out of every analysis without deleting anything, and 'restore' brings them back.\n"
    "'delete' removes them for good, and asks first.",
    options,
};

typedef enum {
    LIST,
    EXCLUDE,
    RESTORE,
    DELETE
} action;

static const char *const action_names[] = {"list", "exclude", "restore", "delete"};

static int print_runs(const json_t *runs, action chosen, const runs_args *args)
{
    static const char *const done[] = {NULL, "excluded", "restored", "deleted"};
    json_t *answer = json_pack("{sO}", "runs", runs);
    size_t count = json_array_size(runs);

    ww_print_answer(&args->form, answer, ww_print_runs, runs);
    json_decref(answer);
    if (chosen != LIST)
        ww_say("%s %zu run%s", done[chosen], count, ww_plural(count));
    else if (!count)
        ww_say("no run matches");
    else if (count == (size_t)args->limit)
        ww_say("these are the newest %zu; --limit 0 lists all", count);
    return WW_EXIT_OK;
}

static int ask_first(const json_t *runs, ww_err *err)
{
    size_t count = json_array_size(runs);
    char answer[8] = "";
    ww_buf table = {0};

    ww_print_runs(runs, &table);
    fprintf(stderr, "%sDelete %zu run%s for good? [y/N] ", ww_buf_text(&table), count,
            ww_plural(count));
    ww_buf_free(&table);
    if (scanf("%7[^\r\n]", answer) == EOF)
        fputc('\n', stderr);
    if (!strcasecmp(answer, "y") || !strcasecmp(answer, "yes"))
        return 0;
    return WW_FAIL(err, "nothing was deleted; answer 'y', or give --yes");
}

/* By their ids, so that a run which arrives while the user reads the list is not among them. */
static int delete_listed(const ww_source *source, const json_t *runs, const runs_args *args,
                         ww_err *err)
{
    ww_strings ids = {0};

    if (ww_require_clear_choice(&args->filter, runs, err) || (!args->yes && ask_first(runs, err)))
        return -1;
    for (size_t i = 0; i < json_array_size(runs); i++)
        ww_strings_add(&ids, ww_json_member(json_array_get(runs, i), "id"));
    int64_t count = source->db ? ww_delete_runs(source->db, &ids, err)
                               : ww_remote_delete_runs(&source->remote, &ids, err);
    ww_strings_free(&ids);
    return count < 0 ? -1 : 0;
}

static int run_action(action chosen, runs_args *args, ww_err *err)
{
    char *sha = args->filter.commit ? ww_git_resolve(args->filter.commit) : NULL;
    const ww_exclusion wanted = {chosen == EXCLUDE, args->note};
    const ww_exclusion *exclusion = chosen == EXCLUDE || chosen == RESTORE ? &wanted : NULL;
    json_t *runs = NULL;
    ww_source source;

    args->filter.commit = sha ? sha : args->filter.commit;
    args->filter.limit = chosen == LIST ? args->limit : 0;
    if (!ww_source_open(&args->source, &source, err))
        runs = source.db ? ww_list_runs(source.db, &args->filter, exclusion, err)
                         : ww_remote_list_runs(&source.remote, &args->filter, exclusion, err);
    int code = !runs || (chosen == DELETE && delete_listed(&source, runs, args, err))
                   ? -1
                   : print_runs(runs, chosen, args);
    json_decref(runs);
    ww_source_close(&source);
    free(sha);
    return code;
}

static int dispatch(runs_args *args, const ww_strings *words, ww_err *err)
{
    int chosen = words->count ? ww_find_name("action", words->at[0], action_names,
                                             WW_COUNT(action_names), sizeof *action_names, err)
                              : LIST;

    if (chosen < 0)
        return -1;
    if (words->count > 2 || (words->count == 2 && !*words->at[1]))
        return WW_FAIL(err, "give one id, or options that choose several runs; usage: %s",
                       command_line.usage);
    args->filter.id = words->count == 2 ? words->at[1] : NULL;
    return run_action(chosen, args, err);
}

int ww_command_runs(int argc, char **argv, ww_err *err)
{
    runs_args args = {0};
    ww_strings words = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &words, err);
    int code = parsed ? ww_exit_after_options(parsed) : dispatch(&args, &words, err);

    ww_strings_free(&words);
    return code;
}
