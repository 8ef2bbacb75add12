/* Where a command finds the results: in a database file, or on a server. */
#ifndef WW_SERVER_CLI_COMMANDS_SOURCE_H
#define WW_SERVER_CLI_COMMANDS_SOURCE_H

#include "server/cli/commands/command.h"
#include "server/client/source.h"

/* What the command line said; NULL for what it did not. */
typedef struct {
    const char *db, *url, *token;
} ww_source_args;

/* The rows, where `args_type` has the member `ww_source_args source`. The first two read their
 * variables later, since either option must win over both variables. */
#define WW_SOURCE_OPTIONS(args_type)                                                               \
    {"db", WW_OPT_TEXT, offsetof(args_type, source.db), "FILE",                                    \
     .help = "the database [$WARPWATCH_DB] (default: " WW_DEFAULT_DB ")"},                         \
        {"url", WW_OPT_TEXT, offsetof(args_type, source.url), "URL",                               \
         .help = "ask this server instead [$WARPWATCH_URL]"},                                      \
        WW_TOKEN_OPTION(args_type, source.token, "the server's token, if it needs one")

#define WW_TOKEN_OPTION(args_type, member, text)                                                   \
    {                                                                                              \
        "token", WW_OPT_TEXT, offsetof(args_type, member), "TOKEN", .env = "WARPWATCH_TOKEN",      \
                                                                    .help = (text)                 \
    }

/* Opens the database, or prepares for the server. The caller closes `source` either way. */
int ww_source_open(const ww_source_args *args, ww_source *source, ww_err *err);

/* Likewise, for a command that stores runs: it creates a missing database. */
int ww_source_create(const ww_source_args *args, ww_source *source, ww_err *err);

#endif
