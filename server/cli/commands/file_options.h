/* The options of every command that takes result files. */
#ifndef WW_SERVER_CLI_COMMANDS_FILE_OPTIONS_H
#define WW_SERVER_CLI_COMMANDS_FILE_OPTIONS_H

#include "server/cli/commands/command.h"
#include "server/formats/files.h"

#define WW_FILE_OPTION(args_type, name, kind, member, value, text)                                 \
    {                                                                                              \
        name, kind, offsetof(args_type, files.member), value, .help = (text)                       \
    }

/* The rows, where `args_type` has the member `ww_file_options files`, which the command frees with
 * ww_file_options_free. A command whose --commit says more writes that row itself. */
#define WW_FILE_OPTIONS(args_type)                                                                 \
    WW_FILE_OPTION(args_type, "commit", WW_OPT_TEXT, commit, "SHA",                                \
                   "the commit that other programs' files measured"),                              \
        WW_FILE_OPTIONS_BUT_COMMIT(args_type)

#define WW_FILE_OPTIONS_BUT_COMMIT(args_type)                                                      \
    WW_FILE_OPTION(args_type, "manifest", WW_OPT_TEXT, manifest, "FILE",                           \
                   "CSV with the columns file and commit, instead of --commit"),                   \
        WW_FILE_OPTION(args_type, "branch", WW_OPT_TEXT, branch, "NAME",                           \
                       "the branch of those commits, instead of git's or the CI's"),               \
        WW_FILE_OPTION(args_type, "selection", WW_OPT_TEXT, selection, "TEXT",                     \
                       "names the filter by which the files hold only a part of their suite"),     \
        WW_RESHAPING_OPTIONS(args_type)

/* Those that have nothing to do with commits. */
#define WW_RESHAPING_OPTIONS(args_type)                                                            \
    WW_FILE_OPTION(args_type, "device", WW_OPT_TEXT, device, "NAME",                               \
                   "the device of files that name none, as Google Benchmark's"),                   \
        WW_FILE_OPTION(args_type, "label", WW_OPT_LIST, labels, "AXIS=VALUE",                      \
                       "add an axis to every result, to keep builds apart"),                       \
        WW_READING_OPTIONS(args_type),                                                             \
        WW_FILE_OPTION(args_type, "policy-axis", WW_OPT_TEXT, policy_axis, "NAME",                 \
                       "take this axis's value as the policy"),                                    \
        WW_FILE_OPTION(args_type, "policy-params", WW_OPT_TEXT, policy_params, "FILE",             \
                       "JSON with the parameters that the library used")

/* Those that supply what a file does not say. */
#define WW_READING_OPTIONS(args_type)                                                              \
    WW_FILE_OPTION(args_type, "name", WW_OPT_TEXT, name, "NAME",                                   \
                   "the benchmark of files that name none, as Triton's"),                          \
        WW_FILE_OPTION(args_type, "unit", WW_OPT_TEXT, unit, "UNIT",                               \
                       "the unit of values that have none, such as ms or GB/s"),                   \
        WW_FILE_OPTION(args_type, "better", WW_OPT_LIST, better, "[METRIC=]WAY",                   \
                       "lower, higher or none; without METRIC, for those that have no direction")

#endif
