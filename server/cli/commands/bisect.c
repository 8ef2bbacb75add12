/* warpwatch bisect */
#include "server/drive/ab/bisect.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"
#include "server/cli/commands/ab_options.h"
#include "server/cli/commands/source.h"
#include "server/drive/ab/known.h"

typedef struct {
    ww_source_args source;
    ww_file_options files;
    ww_ab_plan plan;
} bisect_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(bisect_args),
    WW_AB_OPTIONS(bisect_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch bisect [options] ID BUILD BENCHMARK [-- ARGUMENT...]",
    "Finds the commit that made the change ID, among those between its two measurements. BUILD "
    "and\n"
    "BENCHMARK are shell commands. They run in temporary worktrees, so the checkout stays as it "
    "is.\n"
    "Only the change's state is measured. Use a GPU of the change's model:\n"
    "\n"
    "  warpwatch bisect 7944555f 'cmake -B build && cmake --build build -j' build/bench -- -d 0",
    options,
};

static int find_change(bisect_args *args, const char *id, ww_err *err)
{
    ww_source source;
    json_t *changes = ww_source_open(&args->source, &source, err)
                          ? NULL
                          : ww_source_list_changes(&source, &(ww_revision){0},
                                                   &(ww_change_filter){id}, &(bool){0}, err);
    json_t *change = args->plan.question.known = json_incref(json_array_get(changes, 0));

    args->plan.renames = change ? ww_source_list_renames(&source, err) : NULL;
    json_decref(changes);
    ww_source_close(&source);
    return args->plan.renames ? ww_known_change_check(change, err) : -1;
}

static int print_suspects(const ww_strings *suspects)
{
    if (suspects->count > 1)
        puts("Some commits could not be judged, so the first changed commit could be any of:");
    for (size_t i = 0; i < suspects->count; i++) {
        char *line = ww_utf8_printable(suspects->at[i]);
        int hash = (int)strcspn(line, " ");

        printf("%.*s%s%s\n", hash, line,
               suspects->count > 1 ? "" : " is the first changed commit:", line + hash);
        free(line);
    }
    return suspects->count > 1 ? WW_EXIT_ERROR : WW_EXIT_OK;
}

static int bisect(bisect_args *args, const ww_strings *operands, const ww_strings *arguments,
                  ww_err *err)
{
    if (operands->count != 3)
        return WW_FAIL(err, "usage: %s", command_line.usage);
    if (ww_file_options_check(&args->files, err) || find_change(args, operands->at[0], err) ||
        ww_ab_plan_complete(&args->plan, err))
        return -1;
    ww_ab_set_commands(&args->plan, operands->at[2], operands->at[2], arguments);
    ww_worktrees trees = {&args->plan, operands->at[1]};
    ww_strings suspects = {0};
    bool failed = ww_worktrees_open(&trees, err) || ww_bisect(&trees, &suspects, err);

    ww_worktrees_close(&trees);
    int code = failed ? -1 : print_suspects(&suspects);
    ww_strings_free(&suspects);
    return code;
}

int ww_command_bisect(int argc, char **argv, ww_err *err)
{
    bisect_args args = {.plan = ww_ab_plan_new(&args.files, ww_say)};
    ww_strings operands = {0}, arguments = {0};
    int own = ww_split_arguments(argc, argv, &arguments);
    int parsed = ww_options_parse(&command_line, own, argv, &args, &operands, err);
    int code = parsed ? ww_exit_after_options(parsed) : bisect(&args, &operands, &arguments, err);

    ww_ab_plan_free(&args.plan);
    ww_file_options_free(&args.files);
    ww_strings_free(&arguments);
    ww_strings_free(&operands);
    return code;
}
