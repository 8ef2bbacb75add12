/* warpwatch serve */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/cli/commands/source.h"
#include "server/client/http.h"
#include "server/judge/analysis/analyse.h"
#include "server/protocol/token.h"
#include "server/service/routes/router.h"
#include "server/service/webhook/pacing.h"
#include "server/service/webhook/webhook.h"
#include "server/store/notices.h"

enum {
    MAX_TOKEN_FILE = 4096 /* bytes */
};

typedef struct {
    const char *db, *listen;
    ww_strings tokens, token_files, read_tokens;
    ww_service service;
    ww_webhook_settings webhook;
} serve_args;

static const ww_option options[] = {
    WW_DB_OPTION(serve_args),
    {"listen", WW_OPT_TEXT, offsetof(serve_args, listen), "HOST:PORT", .initial = "127.0.0.1:8080",
     .help = "where to listen; port 0 takes a free one"},
    {"allow-host", WW_OPT_LIST, offsetof(serve_args, service.http.hosts), "NAME",
     .help = "a name under which browsers or a proxy reach it; repeatable"},
    {"tokens", WW_OPT_TEXT, offsetof(serve_args, service.http.tokens.file), "FILE",
     .help =
         "lines of NAME RIGHTS TOKEN, with the rights read, push or triage; edits count at once"},
    {"token", WW_OPT_LIST, offsetof(serve_args, tokens), "TOKEN",
     .help = "a token with every right and no name; repeatable [$WARPWATCH_TOKEN]"},
    {"token-file", WW_OPT_LIST, offsetof(serve_args, token_files), "FILE",
     .help = "read such a token from a file"},
    {"private", WW_OPT_FLAG, offsetof(serve_args, service.http.is_private),
     .help = "require a token for reading too"},
    {"read-token", WW_OPT_LIST, offsetof(serve_args, read_tokens), "TOKEN",
     .help = "with --private, a token that only reads [$WARPWATCH_READ_TOKEN]"},
    {"webhook", WW_OPT_TEXT, offsetof(serve_args, webhook.url), "URL", .env = "WARPWATCH_WEBHOOK",
     .help = "post new regressions there, as Slack takes them"},
    {"public-url", WW_OPT_TEXT, offsetof(serve_args, webhook.dashboard), "URL",
     .help = "where people find the dashboard, for the webhook's links"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch serve [options]",
    "Serves the dashboard and the API until it is interrupted, and prints its URL. Without a "
    "token\n"
    "it is read-only. The database is created if it is missing.",
    options,
};

/* Before any thread starts, so that they all inherit the mask and only sigwait sees them. A shell
 * starts background jobs with SIGINT ignored, but Linux queues a blocked signal even then. */
static sigset_t block_stop_signals(void)
{
    sigset_t signals;

    sigemptyset(&signals);
    sigaddset(&signals, SIGINT);
    sigaddset(&signals, SIGTERM);
    pthread_sigmask(SIG_BLOCK, &signals, NULL);
    signal(SIGPIPE, SIG_IGN);
    return signals;
}

static void greet(const ww_service *service, const ww_listener *listener)
{
    puts(listener->url);
    fflush(stdout);
    ww_say("serving '%s'%s%s; Ctrl-C stops", service->db_path,
           service->http.is_private ? " to those who have a token"
           : listener->loopback     ? ""
                                    : " to everyone who can reach this address",
           ww_tokens_allow_writing(&service->http.tokens)
               ? ""
               : ", read-only since $WARPWATCH_TOKEN is not set");
}

/* For those who read the views with another program. Whoever asks through warpwatch need not wait
 * for this, and hears of a failure too. */
static void analyse_until_signal(ww_db *db, const sigset_t *signals)
{
    int64_t version = -1; /* what was written while no server ran counts as a write */
    ww_pacing pacing = {0};
    ww_err err;

    do {
        int64_t before = version;

        if (ww_db_data_version(db, &version, &err) || !ww_pacing_tick(&pacing, version != before))
            continue;
        if (ww_analyse(db, &err))
            ww_say("cannot analyse the new runs: %s", err.message);
        ww_pacing_looked(&pacing, false);
    } while (sigtimedwait(signals, NULL, &(struct timespec){.tv_sec = 1}) < 0);
}

static int serve_until_stopped(serve_args *args, const ww_listener *listener, ww_db *db,
                               ww_err *err)
{
    sigset_t stop_signals = block_stop_signals();
    ww_webhook *webhook = NULL;
    int received;

    if (args->webhook.url && !(webhook = ww_webhook_start(db, &args->webhook, err)))
        return -1;
    ww_server *server = ww_service_start(&args->service, listener, err);
    if (server) {
        greet(&args->service, listener);
        if (webhook) /* which has the connection, and analyses by itself */
            sigwait(&stop_signals, &received);
        else
            analyse_until_signal(db, &stop_signals);
        /* From here on, Ctrl-C ends it at once. SIGTERM does not: supervisors may send that twice.
         */
        sigdelset(&stop_signals, SIGTERM);
        pthread_sigmask(SIG_UNBLOCK, &stop_signals, NULL);
        ww_server_stop(server);
    }
    ww_webhook_stop(webhook);
    return server ? WW_EXIT_OK : -1;
}

/* The database is opened here so that a bad one is refused at once, and kept open so that SQLite
 * does not remove and rebuild its side files around every request. */
static int serve(serve_args *args, ww_err *err)
{
    bool is_new = access(args->db, F_OK) != 0;
    ww_listener listener;
    ww_db *db = NULL;
    int code = -1;

    if (!ww_listener_open(args->listen, &listener, err))
        db = ww_db_open(args->db, is_new ? WW_DB_CREATE : WW_DB_EXISTING, err);
    if (db) {
        args->service.db_path = args->db;
        args->service.http.own_host = listener.host;
        code = serve_until_stopped(args, &listener, db, err);
    }
    ww_db_close(db);
    ww_listener_close(&listener);
    return code;
}

static int add_token_file(const char *path, ww_strings *tokens, ww_err *err)
{
    ww_buf text = {0};
    int rc = ww_file_read(path, MAX_TOKEN_FILE, &text, err);

    if (!rc && ww_token_clean(ww_buf_text(&text), WW_PUSH(tokens), err))
        rc = WW_FAIL_IN(err, "cannot use '%s'", path);
    ww_buf_free(&text);
    return rc;
}

/* The variable counts only where no option has given a token of that kind. */
static int add_tokens(const ww_strings *given, const char *variable, ww_strings *tokens,
                      ww_err *err)
{
    for (size_t i = 0; i < given->count; i++)
        if (ww_token_clean(given->at[i], WW_PUSH(tokens), err))
            return -1;
    if (tokens->count || !ww_getenv(variable))
        return 0;
    return ww_token_clean(ww_getenv(variable), WW_PUSH(tokens), err);
}

static int load_tokens(serve_args *args, ww_err *err)
{
    ww_tokens *tokens = &args->service.http.tokens;

    for (size_t i = 0; i < args->token_files.count; i++)
        if (add_token_file(args->token_files.at[i], &tokens->writers, err))
            return -1;
    if (add_tokens(&args->tokens, "WARPWATCH_TOKEN", &tokens->writers, err) ||
        add_tokens(&args->read_tokens, "WARPWATCH_READ_TOKEN", &tokens->readers, err))
        return -1;
    return tokens->file ? ww_tokens_check_file(tokens->file, err) : 0;
}

/* Each of these would leave the server other than its operator believes it to be. */
static int check_access(const ww_service *service, ww_err *err)
{
    const ww_tokens *tokens = &service->http.tokens;

    if (service->http.is_private && !ww_tokens_allow_writing(tokens) && !tokens->readers.count)
        return WW_FAIL(err, "--private needs a token: set $WARPWATCH_TOKEN, or give --tokens");
    if (tokens->readers.count && !service->http.is_private)
        return WW_FAIL(err, "a read token needs --private; without that, everyone may read");
    for (size_t i = 0; i < tokens->readers.count; i++)
        if (ww_strings_contain(&tokens->writers, tokens->readers.at[i]))
            return WW_FAIL(err, "the read token must differ from the one that writes");
    for (size_t i = 0; i < service->http.hosts.count; i++)
        if (strpbrk(service->http.hosts.at[i], ":/"))
            return WW_FAIL(err,
                           "--allow-host takes a name without a scheme or a port, not '%.255s'",
                           service->http.hosts.at[i]);
    return 0;
}

static int check_webhook(const ww_webhook_settings *webhook, ww_err *err)
{
    if (webhook->url && ww_url_check(webhook->url, err))
        return WW_FAIL_IN(err, "--webhook");
    if (webhook->dashboard && ww_url_check(webhook->dashboard, err))
        return WW_FAIL_IN(err, "--public-url");
    return 0;
}

static int check_and_serve(serve_args *args, ww_err *err)
{
    if (load_tokens(args, err) || check_access(&args->service, err) ||
        check_webhook(&args->webhook, err))
        return -1;
    return serve(args, err);
}

int ww_command_serve(int argc, char **argv, ww_err *err)
{
    serve_args args = {.service.http = {.limits = WW_USUAL_LIMITS, .report = ww_say},
                       .webhook.report = ww_say};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);
    int code = parsed ? ww_exit_after_options(parsed) : check_and_serve(&args, err);

    ww_strings_free(&args.tokens);
    ww_strings_free(&args.token_files);
    ww_strings_free(&args.read_tokens);
    ww_strings_free(&args.service.http.tokens.writers);
    ww_strings_free(&args.service.http.tokens.readers);
    ww_strings_free(&args.service.http.hosts);
    return code;
}
