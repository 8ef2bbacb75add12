/* warpwatch runs */
#include <stdlib.h>
#include <string.h>

#include "core/alloc.h"
#include "core/git.h"
#include "core/store/run_list.h"
#include "core/timestamp.h"
#include "server/analysis/analyse.h"
#include "server/commands/output.h"
#include "server/print/print.h"

typedef struct {
    const char *db, *note;
    int limit;
    ww_form form;
    ww_run_filter filter;
} runs_args;

static const ww_option options[] = {
    WW_DB_OPTION(runs_args),
    {"commit", WW_OPT_TEXT, offsetof(runs_args, filter.commit), "SHA", .help = "of this commit"},
    {"branch", WW_OPT_TEXT, offsetof(runs_args, filter.branch), "NAME", .help = "on this branch"},
    {"device", WW_OPT_TEXT, offsetof(runs_args, filter.device), "TEXT", 'd',
     .help = "on devices with this in their name"},
    {"card", WW_OPT_TEXT, offsetof(runs_args, filter.card), "UUID",
     .help = "on the card whose UUID begins so"},
    {"from", WW_OPT_TEXT, offsetof(runs_args, filter.from), "DAY",
     .help = "started on or after this day (2026-03-01, in UTC) or moment"},
    {"to", WW_OPT_TEXT, offsetof(runs_args, filter.to), "DAY",
     .help = "started on or before this day or moment"},
    {"limit", WW_OPT_INT, offsetof(runs_args, limit), "N", .initial = "50", .max = 1e9,
     .help = "list only the newest; 0 lists all"},
    {"note", WW_OPT_TEXT, offsetof(runs_args, note), "TEXT", .help = "why runs are excluded"},
    WW_JSON_OPTION(runs_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch runs [list|exclude|restore] [options] [ID]",
    "Lists the runs that the id, which may be cut short, and the options choose. 'exclude' takes\n"
    "them out of every analysis without deleting anything, and 'restore' brings them back.",
    options,
};

typedef enum {
    LIST,
    EXCLUDE,
    RESTORE
} action;

static const char *const action_names[] = {"list", "exclude", "restore"};

/* Sets `bound` to a day as it is, or to a moment in UTC. The caller frees it. */
static int parse_bound(const char *text, char **bound, ww_err *err)
{
    if (!text)
        return 0;
    bool is_day = strlen(text) == strlen("2026-03-01");
    char *spelt = ww_format("%s%s", text, is_day ? "T00:00:00Z" : "");
    time_t moment;

    if (!ww_timestamp_parse(spelt, &moment, err))
        *bound = is_day ? ww_strdup(text) : ww_timestamp_format(moment);
    free(spelt);
    if (!*bound)
        return WW_FAIL(err,
                       "'%.80s' is neither a day, such as 2026-03-01, nor a moment, such as "
                       "2026-03-01T02:00:00Z",
                       text);
    return 0;
}

static json_t *apply(ww_db *db, action chosen, const runs_args *args, ww_err *err)
{
    ww_run_filter filter = args->filter;

    filter.limit = chosen == LIST ? args->limit : 0;
    if (chosen != LIST && ww_db_exclude_runs(db, &filter, chosen == EXCLUDE, args->note, err))
        return NULL;
    return ww_analyse(db, err) ? NULL : ww_db_list_runs(db, &filter, err);
}

static int print_runs(const json_t *runs, action chosen, const runs_args *args)
{
    size_t count = json_array_size(runs);
    ww_buf text = {0};

    if (args->form.json) {
        json_t *list = json_pack("{sO}", "runs", runs);

        ww_print_json(list);
        json_decref(list);
    } else {
        ww_print_runs(runs, &text);
        fputs(ww_buf_text(&text), stdout);
        ww_buf_free(&text);
    }
    if (chosen != LIST)
        ww_say("%s %zu run%s", chosen == EXCLUDE ? "excluded" : "restored", count,
               ww_plural(count));
    else if (!count)
        ww_say("no run matches");
    else if (count == (size_t)args->limit)
        ww_say("these are the newest %zu; --limit 0 lists all", count);
    return WW_EXIT_OK;
}

static int run_action(action chosen, runs_args *args, ww_err *err)
{
    char *sha = args->filter.commit ? ww_git_resolve(args->filter.commit) : NULL;
    char *from = NULL, *to = NULL;
    json_t *runs = NULL;
    ww_db *db = NULL;

    if (!parse_bound(args->filter.from, &from, err) && !parse_bound(args->filter.to, &to, err))
        db = ww_db_open(args->db, WW_DB_EXISTING, err);
    args->filter.commit = sha ? sha : args->filter.commit;
    args->filter.from = from;
    args->filter.to = to;
    if (db)
        runs = apply(db, chosen, args, err);
    int code = runs ? print_runs(runs, chosen, args) : -1;
    json_decref(runs);
    ww_db_close(db);
    free(sha);
    free(from);
    free(to);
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
