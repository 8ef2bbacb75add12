/* warpwatch check */
#include <stdlib.h>

#include "core/file.h"
#include "core/git.h"
#include "server/commands/file_options.h"
#include "server/commands/output.h"
#include "server/print/print.h"

typedef struct {
    const char *db, *junit;
    ww_form form;
    ww_file_options files;
    ww_check_request request;
} check_args;

static int add_fail_on(void *args, const char *value, ww_err *err)
{
    return ww_parse_fail_on(value, &((check_args *)args)->request.fail_on, err);
}

static const ww_option options[] = {
    WW_DB_OPTION(check_args),
    {"commit", WW_OPT_TEXT, offsetof(check_args, files.commit), "SHA",
     .help = "the commit to judge instead of the newest run's, or that the files measured"},
    {"base", WW_OPT_TEXT, offsetof(check_args, request.base.name), "SHA",
     .help = "judge against this commit instead of the merge base"},
    {"fail-on", WW_OPT_CALL, .value = "LIST", .call = add_fail_on,
     .help = "also fail on any of: provisional, outpaced, open"},
    WW_JSON_OPTION(check_args),
    WW_MARKDOWN_OPTION(check_args),
    {"junit", WW_OPT_TEXT, offsetof(check_args, junit), "FILE", .help = "also write JUnit XML"},
    WW_FILE_OPTIONS_BUT_COMMIT(check_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch check [options] [--commit SHA] [FILE...]",
    "Lists the changes that one commit's results raise or confirm. Runs in files are judged\n"
    "without being stored. Exits with 1 if they confirm a slowdown or a failure, and with 3 if\n"
    "there is nothing to compare them with.",
    options,
};

static int write_junit(const char *path, const json_t *report, ww_err *err)
{
    ww_buf xml = {0};

    ww_print_junit(report, &xml);
    int rc = ww_make_parents(path, err) ? -1 : ww_file_write(path, xml.data, xml.size, err);
    ww_buf_free(&xml);
    return rc;
}

static int check(const check_args *args, const ww_runs *runs, ww_err *err)
{
    ww_check_request request = args->request;
    const char *name = runs->count ? NULL : args->files.commit;
    char *commit = name ? ww_git_resolve(name) : NULL;
    char *base = request.base.name ? ww_git_resolve(request.base.name) : NULL;
    ww_db *db = ww_db_open(args->db, WW_DB_EXISTING, err);
    int code = -1;

    request.commit = (ww_revision){name, commit};
    request.base.sha = base;
    request.runs = runs->count ? runs : NULL;
    json_t *report = db ? ww_check(db, &request, err) : NULL;
    if (report && !(args->junit && write_junit(args->junit, report, err)))
        code = ww_print_report(report, &args->form, false, err);
    json_decref(report);
    ww_db_close(db);
    free(commit);
    free(base);
    return code;
}

static int check_files(const check_args *args, const ww_strings *paths, ww_err *err)
{
    ww_runs runs = {0};
    int code = 0;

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

    ww_strings_free(&args.files.labels);
    ww_strings_free(&paths);
    return code;
}
