/* warpwatch compare */
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "core/base/json.h"
#include "core/run/git.h"
#include "server/cli/commands/file_options.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

typedef struct {
    ww_source_args source;
    ww_form form;
    ww_file_options files;
    ww_compare_options options;
} compare_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    ww_fail_on *fail_on = &((compare_args *)args)->options.fail_on;

    if (ww_parse_fail_on(value, fail_on, err))
        return -1;
    return fail_on->open ? WW_FAIL(err, "'open' is for check alone") : 0;
}

static int set_floor(void *args, const char *value, ww_err *err)
{
    return ww_parse_percent(value, &((compare_args *)args)->options.floor, err);
}

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(compare_args),
    {"floor", WW_OPT_CALL, .value = "PERCENT", .call = set_floor,
     .help = "the smallest change to report, instead of the project's or 1%"},
    {"fail-on", WW_OPT_CALL, .value = "LIST", .call = add_fail_on,
     .help = "also fail on any of: provisional, outpaced"},
    WW_JSON_OPTION(compare_args),
    WW_MARKDOWN_OPTION(compare_args),
    WW_FILE_OPTIONS(compare_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch compare [options] BASE NEW",
    "Compares two stored commits (a unique prefix, or a git revision), or two result files, which\n"
    "needs no database. Exits with 1 for a confirmed slowdown or a failure, and with 3 if no\n"
    "series could be judged.",
    options,
};

/* A missing file is told from a commit by its ending, so that the error speaks of the file. */
static bool names_file(const char *word)
{
    const char *dot = strrchr(word, '.');
    struct stat info;

    return !strcmp(word, "-") || (dot && !strcmp(dot, ".json")) ||
           (!stat(word, &info) && !S_ISDIR(info.st_mode));
}

static int take_side(const char *path, ww_runs *runs, void *context, ww_err *err)
{
    ww_runs *sides = context;

    (void)path, (void)err;
    sides[sides[0].count ? 1 : 0] = *runs;
    *runs = (ww_runs){0};
    return 0;
}

static json_t *compare_files(const compare_args *args, char *const *paths, ww_err *err)
{
    ww_files files = {&args->files, &(ww_strings){(char **)paths, 2}, WW_FILES_TO_COMPARE, ww_say};
    ww_runs sides[2] = {0};
    json_t *report = NULL;

    if (!ww_files_each(&files, take_side, sides, err))
        report = ww_compare_runs(&sides[0], &sides[1], &args->options, err);
    json_object_set_new(json_object_get(report, "base"), "file", ww_json_text(paths[0]));
    json_object_set_new(json_object_get(report, "commit"), "file", ww_json_text(paths[1]));
    ww_runs_free(&sides[0]);
    ww_runs_free(&sides[1]);
    return report;
}

static json_t *compare_commits(const compare_args *args, char *const *names, ww_err *err)
{
    char *base_sha = ww_git_resolve(names[0]), *sha = ww_git_resolve(names[1]);
    const ww_revision base = {names[0], base_sha}, commit = {names[1], sha};
    json_t *report = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        report = source.db ? ww_compare_commits(source.db, &base, &commit, &args->options, err)
                           : ww_remote_compare_commits(&source.remote, &base, &commit,
                                                       &args->options, err);
    ww_source_close(&source);
    free(base_sha);
    free(sha);
    return report;
}

static int compare(const compare_args *args, const ww_strings *sides, ww_err *err)
{
    if (sides->count != 2 || !*sides->at[0] || !*sides->at[1])
        return WW_FAIL(err, "compare takes two commits or two files; usage: %s",
                       command_line.usage);
    bool files = names_file(sides->at[0]);
    if (files != names_file(sides->at[1]))
        return WW_FAIL(err,
                       "'%s' is a file but '%s' is not; to judge a file against a commit, use "
                       "'warpwatch check --base SHA FILE'",
                       sides->at[!files], sides->at[files]);
    json_t *report = (files ? compare_files : compare_commits)(args, sides->at, err);
    int code = report ? ww_print_report(report, &args->form, true, err) : -1;
    json_decref(report);
    return code;
}

int ww_command_compare(int argc, char **argv, ww_err *err)
{
    compare_args args = {.options.floor = NAN};
    ww_strings sides = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &sides, err);
    int code = parsed ? ww_exit_after_options(parsed) : compare(&args, &sides, err);

    ww_file_options_free(&args.files);
    ww_strings_free(&sides);
    return code;
}
