/* warpwatch changes */
#include "server/store/changes.h"

#include <stdlib.h>

#include "core/run/git.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

typedef struct {
    ww_source_args source;
    const char *commit;
    ww_form form;
    ww_change_filter filter;
} changes_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(changes_args),
    {"id", WW_OPT_TEXT, offsetof(changes_args, filter.id), "ID",
     .help = "only the change whose id begins so"},
    {"commit", WW_OPT_TEXT, offsetof(changes_args, commit), "SHA",
     .help = "only those that came with this commit"},
    {"benchmark", WW_OPT_TEXT, offsetof(changes_args, filter.benchmark), "PATTERN", 'b',
     .help = "only of the benchmarks that match, such as 'rle_*'"},
    {"device", WW_OPT_TEXT, offsetof(changes_args, filter.device), "TEXT", 'd',
     .help = "only on devices with this in their name"},
    {"policy", WW_OPT_TEXT, offsetof(changes_args, filter.policy), "NAME",
     .help = "only of this policy"},
    {"metric", WW_OPT_TEXT, offsetof(changes_args, filter.metric), "PATTERN",
     .help = "only of the metrics that match, such as time or 'peak_*'"},
    {"kind", WW_OPT_TEXT, offsetof(changes_args, filter.kind), "KIND",
     .help = "step, failure, missing or outpaced"},
    {"direction", WW_OPT_TEXT, offsetof(changes_args, filter.direction), "WAY",
     .help = "slower or faster, which for any metric mean worse or better"},
    {"confidence", WW_OPT_TEXT, offsetof(changes_args, filter.confidence), "LEVEL",
     .help = "provisional or confirmed"},
    {"state", WW_OPT_TEXT, offsetof(changes_args, filter.state), "STATE",
     .help = "open, acknowledged, ignored, fixed or lapsed"},
    WW_JSON_OPTION(changes_args),
    WW_MARKDOWN_OPTION(changes_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch changes [options]",
    "Lists the changes on the main branch, grouped by commit and cause, the worst first.",
    options,
};

static int list_changes(const changes_args *args, ww_err *err)
{
    char *sha = args->commit ? ww_git_resolve(args->commit) : NULL;
    const ww_revision commit = {args->commit, sha};
    bool enough_data = false;
    json_t *changes = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        changes = ww_source_list_changes(&source, &commit, &args->filter, &enough_data, err);
    if (changes && !enough_data)
        ww_say("not enough data: the main branch has fewer than two measured commits (if it is not "
               "called main or master, see 'warpwatch settings')");
    ww_source_close(&source);
    free(sha);
    return ww_print_changes(changes, &args->form, err);
}

int ww_command_changes(int argc, char **argv, ww_err *err)
{
    changes_args args = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);

    return parsed ? ww_exit_after_options(parsed) : list_changes(&args, err);
}
