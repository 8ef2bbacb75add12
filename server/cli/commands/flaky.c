/* warpwatch flaky */
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"
#include "server/cli/print/print.h"

typedef struct {
    ww_source_args source;
    ww_form form;
} flaky_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(flaky_args),
    WW_JSON_OPTION(flaky_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch flaky [options]",
    "Lists the series that often jump or fail on the main branch and come back by themselves,\n"
    "the worst first. It takes more runs to confirm a regression in them.",
    options,
};

static int list_flaky(const flaky_args *args, ww_err *err)
{
    json_t *flaky = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        flaky =
            source.db ? ww_list_flaky(source.db, err) : ww_remote_list_flaky(&source.remote, err);
    ww_source_close(&source);
    if (!flaky)
        return -1;
    json_t *answer = json_pack("{so}", "flaky", flaky);
    ww_print_answer(&args->form, answer, ww_print_flaky, flaky);
    json_decref(answer);
    return WW_EXIT_OK;
}

int ww_command_flaky(int argc, char **argv, ww_err *err)
{
    flaky_args args = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, NULL, err);

    return parsed ? ww_exit_after_options(parsed) : list_flaky(&args, err);
}
