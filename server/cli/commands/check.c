/* warpwatch check */
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/run/git.h"
#include "server/cli/commands/file_options.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

typedef struct {
    ww_source_args source;
    const char *junit, *provisional;
    ww_form form;
    ww_file_options files;
    ww_check_request request;
} check_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    return ww_parse_fail_on(value, &((check_args *)args)->request.fail_on, err);
}

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(check_args),
    {"commit", WW_OPT_TEXT, offsetof(check_args, files.commit), "SHA",
     .help = "the commit to judge, or that the files measured"},
    {"pull-request", WW_OPT_TEXT, offsetof(check_args, request.pull_request), "NUMBER",
     .help = "judge the last stored runs of this pull request"},
    {"base", WW_OPT_TEXT, offsetof(check_args, request.base.name), "SHA",
     .help = "judge against this commit instead of the merge base"},
    {"fail-on", WW_OPT_CALL, .value = "LIST", .call = add_fail_on,
     .help = "also on provisional or outpaced changes, or main's open ones; or only on new ones"},
    WW_JSON_OPTION(check_args),
    WW_MARKDOWN_OPTION(check_args),
    {"junit", WW_OPT_TEXT, offsetof(check_args, junit), "FILE", .help = "also write JUnit XML"},
    {"provisional", WW_OPT_TEXT, offsetof(check_args, provisional), "FILE",
     .help = "also write what a rerun would settle, for --only; left empty if there is nothing"},
    WW_FILE_OPTIONS_BUT_COMMIT(check_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch check [options] [--commit SHA] [FILE...]",
    "Judges one commit: by default the newest run's, or with --url the checkout's. Runs in files\n"
    "are judged without being stored, and need no token. Exits with 1 while a regression is\n"
    "confirmed and open, and with 3 if the results give no verdict.",
    options,
};

/* It is left empty if there are none, which a script can test without reading it. */
static int write_provisional(const char *path, const json_t *report, ww_err *err)
{
    json_t *part = json_pack("{s[] sO}", "changes", "series", json_object_get(report, "series"));
    json_t *chosen = json_object_get(part, "changes"), *change;
    ww_buf text = {0};
    size_t i;

    json_array_foreach (json_object_get(report, "changes"), i, change)
        if (ww_json_is(change, "confidence", "provisional"))
            json_array_append(chosen, change);
    if (json_array_size(chosen)) {
        ww_json_print_readable(part, &text);
        ww_buf_puts(&text, "\n");
    }
    json_decref(part);
    return ww_write_output(path, &text, err);
}

/* A server's newest run may be anybody's, so there the default is the commit that is checked out,
 * as the harness would record it. */
static char *checked_out_commit(ww_err *err)
{
    ww_commit commit = {0};
    char *sha = NULL;

    if (!ww_git_describe(NULL, NULL, &commit, err)) {
        if (strcmp(commit.sha, WW_UNKNOWN_COMMIT) != 0)
            sha = ww_strdup(commit.sha);
        else
            ww_err_set(
                err, WW_ERR_FAILED,
                "outside a checkout, say what the server should judge: --commit SHA, or files");
    }
    ww_commit_free(&commit);
    return sha;
}

/* Whoever commits and forgets to measure would take the last verdict for the new commit's. */
static json_t *judge_by_default(ww_db *db, ww_check_request request, ww_err *err)
{
    ww_err ignored;
    char *own = checked_out_commit(&ignored);

    request.checked_out = own;
    json_t *report = ww_check(db, &request, err);
    const char *judged = ww_json_member(json_object_get(report, "commit"), "sha");
    if (own && judged && strcmp(own, judged) != 0)
        ww_say("judging the newest run, which is not of the checked-out commit %.8s; measure that, "
               "or choose with --commit",
               own);
    free(own);
    return report;
}

static json_t *judge(const ww_source *source, ww_check_request request, ww_err *err)
{
    bool chosen = request.runs || request.commit.name || request.pull_request;
    char *own = NULL;

    if (source->db)
        return chosen ? ww_check(source->db, &request, err)
                      : judge_by_default(source->db, request, err);
    if (!chosen && !(request.commit.name = own = checked_out_commit(err)))
        return NULL;
    json_t *report = ww_remote_check(&source->remote, &request, err);
    free(own);
    return report;
}

static int check(const check_args *args, const ww_runs *runs, ww_err *err)
{
    ww_check_request request = args->request;
    const char *name = runs->count ? NULL : args->files.commit;
    char *commit = name ? ww_git_resolve(name) : NULL;
    char *base = request.base.name ? ww_git_resolve(request.base.name) : NULL;
    ww_source source;
    int code = -1;

    request.commit = (ww_revision){name, commit};
    request.base.sha = base;
    request.runs = runs->count ? runs : NULL;
    json_t *report =
        ww_source_open(&args->source, &source, err) ? NULL : judge(&source, request, err);
    if (report && !ww_write_junit(args->junit, report, err) &&
        !(args->provisional && write_provisional(args->provisional, report, err)))
        code = ww_print_report(report, &args->form, false, err);
    json_decref(report);
    ww_source_close(&source);
    free(commit);
    free(base);
    return code;
}

/* `compare` takes commits as arguments, which invites `check HEAD`. */
static int refuse_revision(const char *path, ww_err *err)
{
    char *sha = !strcmp(path, "-") || !access(path, F_OK) ? NULL : ww_git_resolve(path);
    int rc = sha ? WW_FAIL(err, "'%s' is a commit and no file; give it to --commit", path) : 0;

    free(sha);
    return rc;
}

static int check_files(const check_args *args, const ww_strings *paths, ww_err *err)
{
    ww_runs runs = {0};
    int code = 0;

    if (paths->count == 1 && refuse_revision(paths->at[0], err))
        return -1;
    if (paths->count || args->files.manifest)
        code =
            ww_files_read(&(ww_files){&args->files, paths, WW_FILES_TO_CHECK, ww_say}, &runs, err);
    if (!code)
        code = check(args, &runs, err);
    ww_runs_free(&runs);
    return code;
}

int ww_command_check(int argc, char **argv, ww_err *err)
{
    check_args args = {0};
    ww_strings paths = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &paths, err);
    int code = parsed ? ww_exit_after_options(parsed) : check_files(&args, &paths, err);

    ww_file_options_free(&args.files);
    ww_strings_free(&paths);
    return code;
}
