/* warpwatch serve */
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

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
    const char *token, *token_file, *read_token;
    ww_service service;
    ww_webhook_settings webhook;
} serve_args;

static const ww_option options[] = {
    WW_DB_OPTION(serve_args),
    {"listen", WW_OPT_TEXT, offsetof(serve_args, listen), "HOST:PORT", .initial = "127.0.0.1:8080",
     .help = "where to listen; port 0 takes a free one"},
    {"allow-host", WW_OPT_LIST, offsetof(serve_args, service.http.hosts), "NAME",
     .help = "a name under which browsers or a proxy reach it; repeatable"},
    WW_TOKEN_OPTION(serve_args, token, "what a client needs in order to write"),
    {"token-file", WW_OPT_TEXT, offsetof(serve_args, token_file), "FILE",
     .help = "read that token from a file instead"},
    {"private", WW_OPT_FLAG, offsetof(serve_args, service.http.is_private),
     .help = "require a token for reading too"},
    {"read-token", WW_OPT_TEXT, offsetof(serve_args, read_token), "TOKEN",
     .env = "WARPWATCH_READ_TOKEN", .help = "with --private, a token that only reads"},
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
           service->http.token ? "" : ", read-only since $WARPWATCH_TOKEN is not set");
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

static int load_token(const serve_args *args, char **token, ww_err *err)
{
    ww_buf text = {0};

    if (!args->token_file)
        return ww_token_clean(args->token, token, err);
    int rc = ww_file_read(args->token_file, MAX_TOKEN_FILE, &text, err);
    if (!rc && ww_token_clean(ww_buf_text(&text), token, err))
        rc = WW_FAIL_IN(err, "cannot use '%s'", args->token_file);
    ww_buf_free(&text);
    return rc;
}

/* Each of these would leave the server other than its operator believes it to be. */
static int check_access(const ww_service *service, ww_err *err)
{
    if (service->http.is_private && !service->http.token && !service->http.read_token)
        return WW_FAIL(err, "--private needs a token: set $WARPWATCH_TOKEN, or give --token-file");
    if (service->http.read_token && !service->http.is_private)
        return WW_FAIL(err, "a read token needs --private; without that, everyone may read");
    if (service->http.token && ww_same_text(service->http.token, service->http.read_token))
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

static int serve_with_tokens(serve_args *args, ww_err *err)
{
    char *token = NULL, *read_token = NULL;
    int code = -1;

    if (!load_token(args, &token, err) && !ww_token_clean(args->read_token, &read_token, err)) {
        args->service.http.token = token;
        args->service.http.read_token = read_token;
        code = check_access(&args->service, err) || check_webhook(&args->webhook, err)
                   ? -1
                   : serve(args, err);
    }
    free(token);
    free(read_token);
    return code;
}

int ww_command_serve(int argc, char **argv, ww_err *err)
{
    serve_args args = {.service.http = {.limits = WW_USUAL_LIMITS, .report = ww_say},
                       .webhook.report = ww_say};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);
    int code = parsed ? ww_exit_after_options(parsed) : serve_with_tokens(&args, err);

    ww_strings_free(&args.service.http.hosts);
    return code;
}
