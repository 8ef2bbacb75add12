/* warpwatch instructions */
#include "server/client/instructions.h"

#include <stdlib.h>

#include "core/base/utf8.h"
#include "server/cli/commands/output.h"
#include "server/cli/commands/source.h"

typedef struct {
    ww_source_args source;
    ww_form form;
} instructions_args;

static const ww_option options[] = {
    WW_SOURCE_OPTIONS(instructions_args),
    WW_JSON_OPTION(instructions_args),
    {0},
};

static const ww_command_line command_line = {
    "warpwatch instructions [options] ID",
    "Shows how the machine code of the change ID differs, as a diff of each kernel's\n"
    "instructions. It needs nvdisasm on the machine that has the database.",
    options,
};

static void print_line(const char *before, const char *text)
{
    char *line = ww_utf8_printable(text ? text : "");

    printf("%s%s\n", before, line);
    free(line);
}

static void print_diff(const json_t *diff)
{
    const json_t *lines = json_object_get(diff, "diff");

    print_line("# ", ww_json_member(diff, "kernel"));
    print_line("# ", ww_json_member(diff, "summary"));
    if (!json_is_array(lines))
        puts("# It is too long to compare line by line.");
    for (size_t i = 0; i < json_array_size(lines); i++)
        print_line("", json_string_value(json_array_get(lines, i)));
}

static int compare_kernels(const ww_source *source, const json_t *change, json_t *diffs,
                           ww_err *err)
{
    const json_t *kernel_diff = json_object_get(change, "kernel_diff"), *entry;
    size_t i;

    if (!json_is_array(kernel_diff))
        return WW_FAIL(err, "the kernels of this change were not recorded on both sides");
    json_array_foreach (kernel_diff, i, entry)
        if (ww_has_other_code(entry) &&
            json_array_append_new(diffs, ww_source_instructions(source, entry, err)))
            return -1;
    if (!json_array_size(diffs))
        ww_say("no kernel of this change has other instructions");
    return 0;
}

static int show(const instructions_args *args, const char *id, ww_err *err)
{
    json_t *diffs = json_array(), *changes = NULL;
    ww_source source;

    if (!ww_source_open(&args->source, &source, err))
        changes = ww_source_list_changes(&source, &(ww_revision){0}, &(ww_change_filter){id},
                                         &(bool){0}, err);
    int rc = changes ? compare_kernels(&source, json_array_get(changes, 0), diffs, err) : -1;
    if (!rc && args->form.json)
        ww_print_json(diffs);
    for (size_t i = 0; !rc && !args->form.json && i < json_array_size(diffs); i++)
        print_diff(json_array_get(diffs, i));
    ww_source_close(&source);
    json_decref(changes);
    json_decref(diffs);
    return rc;
}

int ww_command_instructions(int argc, char **argv, ww_err *err)
{
    instructions_args args = {0};
    ww_strings operands = {0};
    int parsed = ww_options_parse(&command_line, argc, argv, &args, &operands, err);
    int code = parsed                ? ww_exit_after_options(parsed)
               : operands.count == 1 ? show(&args, operands.at[0], err)
                                     : WW_FAIL(err, "usage: %s", command_line.usage);

    ww_strings_free(&operands);
    return code;
}
