/* The options that choose runs. */
#ifndef WW_SERVER_CLI_COMMANDS_RUN_FILTER_H
#define WW_SERVER_CLI_COMMANDS_RUN_FILTER_H

#include "server/cli/commands/command.h"
#include "server/store/run_list.h"

#define WW_RUN_FILTER_OPTION(args_type, member, value, letter, text)                               \
    {                                                                                              \
        (#member), WW_OPT_TEXT, offsetof(args_type, filter.member), value, letter, .help = (text)  \
    }

/* The rows, where `args_type` has the member `ww_run_filter filter`. */
#define WW_RUN_FILTER_OPTIONS(args_type)                                                           \
    WW_RUN_FILTER_OPTION(args_type, commit, "SHA", 0, "of this commit"),                           \
        WW_RUN_FILTER_OPTION(args_type, branch, "NAME", 0, "on this branch"),                      \
        {"pull-request", WW_OPT_TEXT, offsetof(args_type, filter.pull_request), "NUMBER",          \
         .help = "of this pull request"},                                                          \
        WW_RUN_FILTER_OPTION(args_type, device, "TEXT", 'd',                                       \
                             "on devices with this in their name"),                                \
        WW_RUN_FILTER_OPTION(args_type, card, "UUID", 0, "on the card whose UUID begins so"),      \
        WW_RUN_FILTER_OPTION(args_type, from, "DAY", 0,                                            \
                             "started on or after this day (2026-03-01, in UTC) or moment"),       \
        WW_RUN_FILTER_OPTION(args_type, to, "DAY", 0, "started on or before this day or moment")

#endif
