/* warpwatch push */
#include <stdlib.h>

#include "server/client/http.h"
#include "server/commands/file_options.h"
#include "server/commands/source.h"

typedef struct {
    const char *url, *token;
    ww_file_options files;
    ww_remote remote;
    size_t files_sent, runs, added;
} push_job;

static const ww_option options[] = {
    {"url", WW_OPT_TEXT, offsetof(push_job, url), "URL", .env = "WARPWATCH_URL",
     .help = "the server"},
    WW_TOKEN_OPTION(push_job, token, "its token"),
    {"retries", WW_OPT_INT, offsetof(push_job, remote.retries), "N", .initial = "6", .max = 1000,
     .help = "after pauses that double from 0.5 s up to 60 s"},
    WW_FILE_OPTIONS(push_job),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch push --url URL [options] FILE...",
    "Sends result files to a server, in any format that 'import' takes; '-' is standard input.\n"
    "It succeeds once all are on the server's disk. A run that is already there is passed over,\n"
    "so it is always safe to push again.",
    options,
};

static int send_file(const char *path, ww_runs *runs, void *context, ww_err *err)
{
    push_job *job = context;
    size_t added;

    if (ww_remote_add_runs(&job->remote, runs, &added, err))
        return WW_FAIL_IN(err, "cannot push '%s'", path);
    job->files_sent++;
    job->runs += runs->count;
    job->added += added;
    return 0;
}

static void say_outcome(const push_job *job)
{
    char *url = ww_url_public(job->remote.url);

    if (job->added == job->runs)
        ww_say("stored %zu run%s on '%s'", job->added, ww_plural(job->added), url);
    else
        ww_say("stored %zu run%s on '%s'; it already had %zu", job->added, ww_plural(job->added),
               url, job->runs - job->added);
    free(url);
}

static int push(push_job *job, const ww_strings *paths, ww_err *err)
{
    if (!job->url)
        return WW_FAIL(err, "say where to push, with --url or $WARPWATCH_URL");
    if (!paths->count && !job->files.manifest)
        return WW_FAIL(err, "no file to push; usage: %s", command_line.usage);
    if (ww_remote_set(&job->remote, job->url, job->token, err))
        return -1;
    if (job->token && ww_url_is_exposed(job->remote.url))
        ww_say("warning: the token travels unencrypted, since the URL is not https://");
    int rc = ww_files_each(&(ww_files){&job->files, paths, WW_FILES_TO_SEND, ww_say}, send_file,
                           job, err);
    if (job->files_sent)
        say_outcome(job);
    return rc ? -1 : WW_EXIT_OK;
}

int ww_command_push(int argc, char **argv, ww_err *err)
{
    push_job job = {.remote.say = ww_say};
    ww_strings paths = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &job, &paths, err);
    int code = parsed ? ww_exit_after_options(parsed) : push(&job, &paths, err);

    ww_remote_free(&job.remote);
    ww_strings_free(&job.files.labels);
    ww_strings_free(&paths);
    return code;
}
