/* warpwatch summary */
#include <stdlib.h>

#include "core/run/git.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

enum {
    PREFIX_DIGITS = 10 /* so that two lists of ancestors fit into one URL */
};

typedef struct {
    ww_source_args source;
    ww_form form;
} summary_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(summary_args),
    WW_JSON_OPTION(summary_args),
    WW_MARKDOWN_OPTION(summary_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch summary [options] FROM TO",
    "Says what has become slower and faster between two revisions, as for release notes: the mean\n"
    "change of each benchmark on each device, and the largest changes with their commits. A\n"
    "revision that was not measured stands for the nearest commit before it that was.",
    options,
};

/* What git says of a revision, for a database that may never have heard of it. */
typedef struct {
    ww_commit commit;
    ww_buf ancestors;
} lookup;

static ww_summary_end look_up(const char *name, lookup *found)
{
    char *sha = ww_git_resolve(name);

    if (sha)
        ww_git_describe_commit(sha, &found->commit);
    for (size_t i = 0; i < found->commit.ancestors.count; i++)
        ww_buf_printf(&found->ancestors, "%s%.*s", i ? "," : "", PREFIX_DIGITS,
                      found->commit.ancestors.at[i]);
    free(sha);
    return (ww_summary_end){{name, found->commit.sha}, found->ancestors.data};
}

static int summarize(const summary_args *args, const ww_strings *names, ww_err *err)
{
    if (names->count != 2 || !*names->at[0] || !*names->at[1])
        return WW_FAIL(err, "summary takes two revisions; usage: %s", command_line.usage);
    lookup found[2] = {0};
    const ww_summary_end from = look_up(names->at[0], &found[0]),
                         to = look_up(names->at[1], &found[1]);
    json_t *report = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        report = source.db ? ww_summarize_range(source.db, &from, &to, err)
                           : ww_remote_summarize_range(&source.remote, &from, &to, err);
    int code = report ? ww_print_report(report, &args->form, false, err) : -1;
    if (!code && !json_array_size(json_object_get(report, "benchmarks")))
        code = WW_EXIT_NOTHING_TO_COMPARE;
    json_decref(report);
    ww_source_close(&source);
    for (size_t i = 0; i < 2; i++) {
        ww_commit_free(&found[i].commit);
        ww_buf_free(&found[i].ancestors);
    }
    return code;
}

int ww_command_summary(int argc, char **argv, ww_err *err)
{
    summary_args args = {0};
    ww_strings names = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &names, err);
    int code = parsed ? ww_exit_after_options(parsed) : summarize(&args, &names, err);

    ww_strings_free(&names);
    return code;
}
