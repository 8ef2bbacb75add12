/* warpwatch serve */
#include <signal.h>
#include <unistd.h>

#include "server/commands/command.h"
#include "server/http/server.h"

typedef struct {
    const char *db;
    const char *listen;
    ww_strings hosts;
} serve_args;

static const ww_option options[] = {
    WW_DB_OPTION(serve_args),
    {"listen", WW_OPT_TEXT, offsetof(serve_args, listen), "HOST:PORT", .initial = "127.0.0.1:8080",
     .help = "where to listen; port 0 takes a free one"},
    {"allow-host", WW_OPT_LIST, offsetof(serve_args, hosts), "NAME",
     .help = "a name under which browsers or a proxy reach it; repeatable"},
    {0},
};

static const ww_command_line command_line = {
    "warpwatch serve [--db FILE] [--listen HOST:PORT] [--allow-host NAME]",
    "Serves the dashboard and its read-only API until it is interrupted, and prints its URL.\n"
    "The database is created if it is missing.",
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

static int serve_until_stopped(const serve_args *args, ww_listener *listener, ww_err *err)
{
    ww_server server = {args->db, args->hosts, ww_say};
    sigset_t stop_signals = block_stop_signals();
    int received;

    if (ww_server_start(&server, listener, err))
        return -1;
    puts(listener->url);
    fflush(stdout);
    ww_say("serving '%s'%s; Ctrl-C stops", args->db,
           listener->loopback ? "" : " to everyone who can reach this address");
    sigwait(&stop_signals, &received);
    ww_server_stop(&server);
    return WW_EXIT_OK;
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
        ww_strings_add(&args->hosts, listener.host);
        code = serve_until_stopped(args, &listener, err);
    }
    ww_db_close(db);
    ww_listener_close(&listener);
    return code;
}

int ww_command_serve(int argc, char **argv, ww_err *err)
{
    serve_args args = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);
    int code = parsed ? ww_exit_after_options(parsed) : serve(&args, err);

    ww_strings_free(&args.hosts);
    return code;
}
