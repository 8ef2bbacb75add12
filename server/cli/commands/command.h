/* The commands of the warpwatch program, and what they share. Each is one file here and one row in
 * server/main.c. */
#ifndef WW_SERVER_CLI_COMMANDS_COMMAND_H
#define WW_SERVER_CLI_COMMANDS_COMMAND_H

#include "core/base/options.h"
#include "core/db/db.h"

enum {
    WW_EXIT_OK,
    WW_EXIT_REGRESSION,
    WW_EXIT_ERROR, /* of usage, input or environment */
    WW_EXIT_NOTHING_TO_COMPARE,
};

/* argv[0] is the command's name. Returns an exit code, or -1 for main to report `err`. */
typedef int ww_command(int argc, char **argv, ww_err *err);

ww_command ww_command_run;
ww_command ww_command_import;
ww_command ww_command_instructions;
ww_command ww_command_push;
ww_command ww_command_export;
ww_command ww_command_serve;
ww_command ww_command_check;
ww_command ww_command_changes;
ww_command ww_command_compare;
ww_command ww_command_summary;
ww_command ww_command_pulls;
ww_command ww_command_ab;
ww_command ww_command_bisect;
ww_command ww_command_tune;
ww_command ww_command_query;
ww_command ww_command_triage;
ww_command ww_command_flaky;
ww_command ww_command_runs;
ww_command ww_command_rename;
ww_command ww_command_backup;
ww_command ww_command_prune;
ww_command ww_command_settings;

/* The row for --db, where `args_type` has the member `const char *db`. */
#define WW_DB_OPTION(args_type)                                                                    \
    {                                                                                              \
        "db", WW_OPT_TEXT, offsetof(args_type, db), "FILE",                                        \
            .env = "WARPWATCH_DB", .initial = WW_DEFAULT_DB, .help = "the database"                \
    }

/* For a command that has no --url. Says so to a user who seems to mean the server. */
ww_db *ww_open_local(const char *path, ww_db_mode mode, ww_err *err);

/* Appends the words after `--`, which are for a user's program. Returns how many come before it. */
int ww_split_arguments(int argc, char **argv, ww_strings *arguments);

/* What a command returns when ww_options_parse did not return 0. */
static inline int ww_exit_after_options(int parsed)
{
    return parsed == WW_OPTIONS_HELPED ? WW_EXIT_OK : -1;
}

/* Prints "warpwatch: " and one line on standard error, with control characters made harmless. */
void ww_say(const char *format, ...) WW_PRINTF(1);

#endif
