/* The options that `ab` and `bisect` share. */
#ifndef WW_SERVER_CLI_COMMANDS_AB_OPTIONS_H
#define WW_SERVER_CLI_COMMANDS_AB_OPTIONS_H

#include "server/cli/commands/file_options.h"
#include "server/drive/ab/comparison.h"

/* The rows, where `args_type` has the members `ww_ab_plan plan` and `ww_file_options files`. */
#define WW_AB_OPTIONS(args_type)                                                                   \
    {"rounds",                                                                                     \
     WW_OPT_INT,                                                                                   \
     offsetof(args_type, plan.rounds),                                                             \
     "N",                                                                                          \
     .min = 2,                                                                                     \
     .max = 1000,                                                                                  \
     .help = "run each command this often (default: 4)"},                                          \
        {"max-rounds",                                                                             \
         WW_OPT_INT,                                                                               \
         offsetof(args_type, plan.max_rounds),                                                     \
         "N",                                                                                      \
         .min = 2,                                                                                 \
         .max = 1000,                                                                              \
         .help = "go on up to N while undecided (default: --rounds, or 16)"},                      \
        {"timeout",                                                                                \
         WW_OPT_INT,                                                                               \
         offsetof(args_type, plan.setting.timeout_s),                                              \
         "SECONDS",                                                                                \
         .initial = "3600",                                                                        \
         .min = 1,                                                                                 \
         .max = 1e7,                                                                               \
         .help = "give up on a command that runs this long"},                                      \
        {"policy", WW_OPT_TEXT, offsetof(args_type, plan.policy), "NAME",                          \
         .help = "the builds measure the known change under this policy, such as default"},        \
        WW_RESHAPING_OPTIONS(args_type)

#endif
