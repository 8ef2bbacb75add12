/* warpwatch push */
#include <stdlib.h>
#include <unistd.h>

#include "server/cli/commands/file_options.h"
#include "server/cli/commands/source.h"
#include "server/client/http.h"
#include "server/client/outbox.h"

typedef struct {
    const char *url, *token, *outbox;
    ww_file_options files;
    ww_remote remote;
    ww_sent sent;
} push_job;

static const ww_option options[] = {
    {"url", WW_OPT_TEXT, offsetof(push_job, url), "URL", .env = "WARPWATCH_URL",
     .help = "the server"},
    WW_TOKEN_OPTION(push_job, token, "its token"),
    {"retries", WW_OPT_INT, offsetof(push_job, remote.retries), "N", .env = "WARPWATCH_RETRIES",
     .initial = "6", .max = 1000, .help = "after pauses that double from 0.5 s up to 60 s"},
    {"outbox", WW_OPT_TEXT, offsetof(push_job, outbox), "FOLDER",
     .help = "keep runs there until the server has them, and send those that wait there"},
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

static int send_runs(push_job *job, const ww_runs *runs, ww_err *err)
{
    size_t added;

    if (ww_remote_add_runs(&job->remote, runs, &added, err))
        return -1;
    job->sent.runs += runs->count;
    job->sent.added += added;
    return 0;
}

static int send_file(const char *path, ww_runs *runs, void *job, ww_err *err)
{
    return send_runs(job, runs, err) ? WW_FAIL_IN(err, "cannot push '%s'", path) : 0;
}

static int send_files(push_job *job, const ww_strings *paths, ww_err *err)
{
    return ww_files_each(&(ww_files){&job->files, paths, WW_FILES_TO_SEND, ww_say}, send_file, job,
                         err);
}

/* They are kept first, so that a job that is killed while it waits for the server loses nothing. */
static int keep_and_send(push_job *job, const ww_strings *paths, ww_err *err)
{
    ww_runs runs = {0};
    char *kept = NULL;
    int rc = ww_files_read(&(ww_files){&job->files, paths, WW_FILES_TO_SEND, ww_say}, &runs, err);

    if (!rc && !(kept = ww_outbox_put(job->outbox, &runs, err)))
        ww_say("warning: --outbox: %s", err->message);
    if (!rc && send_runs(job, &runs, err))
        rc = WW_FAIL_IN(err, "cannot push");
    if (kept && rc)
        ww_say("kept '%s' for a later push", kept);
    else if (kept)
        unlink(kept);
    free(kept);
    ww_runs_free(&runs);
    return rc;
}

static int send_waiting(push_job *job, ww_err *err)
{
    return ww_outbox_send(job->outbox, &(ww_source){.remote = job->remote}, &job->sent, err);
}

/* What earlier jobs left does not fail one that has sent its own runs. */
static int send_through_outbox(push_job *job, const ww_strings *paths, ww_err *err)
{
    if (!paths->count && !job->files.manifest)
        return send_waiting(job, err);
    if (keep_and_send(job, paths, err))
        return -1;
    if (send_waiting(job, err))
        ww_say("warning: %s", err->message);
    return 0;
}

static void say_outcome(const push_job *job)
{
    char *url = ww_url_public(job->remote.url);

    if (job->sent.added == job->sent.runs)
        ww_say("stored %zu run%s on '%s'", job->sent.added, ww_plural(job->sent.added), url);
    else
        ww_say("stored %zu run%s on '%s'; it already had %zu", job->sent.added,
               ww_plural(job->sent.added), url, job->sent.runs - job->sent.added);
    free(url);
}

static int push(push_job *job, const ww_strings *paths, ww_err *err)
{
    if (!job->url)
        return WW_FAIL(err, "say where to push, with --url or $WARPWATCH_URL");
    if (!paths->count && !job->files.manifest && !job->outbox)
        return WW_FAIL(err, "no file to push; usage: %s", command_line.usage);
    if (ww_remote_set(&job->remote, job->url, job->token, err))
        return -1;
    if (job->token && ww_url_is_exposed(job->remote.url))
        ww_say("warning: the token travels unencrypted, since the URL is not https://");
    int rc = job->outbox ? send_through_outbox(job, paths, err) : send_files(job, paths, err);
    if (job->sent.runs)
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
    ww_file_options_free(&job.files);
    ww_strings_free(&paths);
    return code;
}
