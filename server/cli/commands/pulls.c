/* warpwatch pulls */
#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/print.h"
#include "server/protocol/limits.h"

typedef struct {
    ww_source_args source;
    const char *outcome;
    int limit;
    ww_form form;
} pulls_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(pulls_args),
    {"outcome", WW_OPT_TEXT, offsetof(pulls_args, outcome), "NAME",
     .help = "only those with this verdict: pass, regression, nothing_to_compare or incomplete"},
    {"limit", WW_OPT_INT, offsetof(pulls_args, limit), "N", .initial = "20", .min = 1,
     .max = WW_MAX_PULL_REQUESTS, .help = "judge only the newest"},
    WW_JSON_OPTION(pulls_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch pulls [options] [NUMBER]",
    "Lists the stored pull requests with their verdicts, the last measured first.\n"
    "'warpwatch check --pull-request NUMBER' gives the whole report on one.",
    options,
};

static void keep_outcome(json_t *pulls, const char *outcome)
{
    for (size_t i = json_array_size(pulls); outcome && i--;)
        if (!ww_json_is(json_object_get(json_array_get(pulls, i), "verdict"), "outcome", outcome))
            json_array_remove(pulls, i);
}

static int print_pulls(json_t *answer, const pulls_args *args)
{
    json_t *pulls = json_object_get(answer, "pull_requests");

    keep_outcome(pulls, args->outcome);
    ww_print_answer(&args->form, answer, ww_print_pull_requests,
                    json_array_size(pulls) ? pulls : NULL);
    if (ww_json_flag(answer, "more"))
        ww_say("only the newest %d were judged; see --limit", args->limit);
    else if (!json_array_size(pulls))
        ww_say("no pull request matches");
    return WW_EXIT_OK;
}

static int list(const pulls_args *args, const ww_strings *names, ww_err *err)
{
    static const char *const outcomes[] = {WW_OUTCOME_PASS, WW_OUTCOME_REGRESSION,
                                           WW_OUTCOME_NOTHING, WW_OUTCOME_INCOMPLETE};
    const char *name = names->count ? names->at[0] : NULL;
    ww_page page = {.limit = args->limit};
    json_t *answer = NULL;
    ww_source source;

    if (names->count > 1)
        return WW_FAIL(err, "give one pull request, or none; usage: %s", command_line.usage);
    if (args->outcome && ww_find_name("outcome", args->outcome, outcomes, WW_COUNT(outcomes),
                                      sizeof *outcomes, err) < 0)
        return -1;
    if (!ww_source_open(&args->source, &source, err))
        answer = source.db ? ww_list_pull_requests(source.db, name, page, true, err)
                           : ww_remote_list_pull_requests(&source.remote, name, page, err);
    int code = answer ? print_pulls(answer, args) : -1;
    json_decref(answer);
    ww_source_close(&source);
    return code;
}

int ww_command_pulls(int argc, char **argv, ww_err *err)
{
    pulls_args args = {0};
    ww_strings names = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &names, err);
    int code = parsed ? ww_exit_after_options(parsed) : list(&args, &names, err);

    ww_strings_free(&names);
    return code;
}
