#include "server/drive/night/suite.h"

#include <errno.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/options.h"
#include "server/drive/program/identify.h"
#include "server/formats/convert.h"

/* The file name of a program. For a line, that of the Python or Julia script that it starts, or
 * else of its first path, or else the line without its long options, which may differ between jobs.
 */
static char *short_name(const char *command)
{
    const char *script = NULL, *path = NULL;
    ww_strings words = {0};
    const char *options = strstr(command, " --");

    if (ww_command_is_file(command))
        return ww_strdup(ww_program_file_name(command));
    ww_split(command, ' ', &words);
    for (size_t i = words.count; i--;) {
        if (ww_ends_with(words.at[i], ".py") || ww_ends_with(words.at[i], ".jl"))
            script = words.at[i];
        if (strchr(words.at[i], '/'))
            path = words.at[i];
    }
    char *name = script || path
                     ? ww_strdup(ww_program_file_name(script ? script : path))
                     : ww_strndup(command, options ? (size_t)(options - command) : strlen(command));
    ww_strings_free(&words);
    return name;
}

/* The length of the folders that both paths begin with. */
static size_t shared_folders(const char *a, const char *b)
{
    size_t shared = 0;

    for (size_t i = 0; a[i] && a[i] == b[i] && a[i] != ' '; i++)
        if (a[i] == '/')
            shared = i + 1;
    return shared;
}

/* Programs of one name keep the part of their commands that tells them apart. The folders that they
 * share are left out, since those may differ from one runner to the next. */
static char *unique_name(const ww_strings *commands, const ww_strings *short_names, size_t index)
{
    size_t shared = SIZE_MAX;

    for (size_t i = 0; i < commands->count; i++)
        if (i != index && !strcmp(short_names->at[i], short_names->at[index]))
            shared = WW_MIN(shared, shared_folders(commands->at[i], commands->at[index]));
    return ww_strdup(shared == SIZE_MAX ? short_names->at[index] : commands->at[index] + shared);
}

int ww_suite_open(const ww_strings *commands, const ww_strings *arguments,
                  const ww_program_kind *kind, ww_suite *suite, ww_err *err)
{
    ww_strings short_names = {0};
    int rc = 0;

    *suite = (ww_suite){.arguments = arguments};
    for (size_t i = 0; i < commands->count; i++)
        *WW_PUSH(&short_names) = short_name(commands->at[i]);
    for (size_t i = 0; i < commands->count && !rc; i++) {
        char *name = unique_name(commands, &short_names, i);

        if (ww_strings_contain(&suite->names, name))
            rc = WW_FAIL(err, "'%s' is given twice", commands->at[i]);
        *WW_PUSH(&suite->names) = name;
        *WW_PUSH(suite) = (ww_program){commands->at[i], name, "the program", .kind = kind};
    }
    ww_strings_free(&short_names);
    return rc;
}

/* A pattern that matched nothing, or matched a library, should not cost a night. */
static int check_command(const char *command, ww_err *err)
{
    bool is_path = ww_command_is_file(command) || (strchr(command, '/') && !strchr(command, ' '));

    if (is_path && access(command, X_OK))
        return WW_FAIL(err, "cannot run '%s': %s", command, strerror(errno));
    if (!*command || (is_path && !ww_command_is_file(command)))
        return WW_FAIL(err, "'%s' is not a program", command);
    return 0;
}

/* Among programs of mixed kinds, an option's name tells whether it is Google Benchmark's. */
static int give_arguments(ww_program *program, const ww_strings *arguments, bool mixed, ww_err *err)
{
    for (size_t i = 0; i < arguments->count; i++) {
        const char *word = arguments->at[i];

        if (program->kind->own_output && ww_is_option(word, program->kind->own_output))
            return WW_FAIL(err, "'%s' cannot be given %s, since warpwatch collects its results",
                           program->command, program->kind->own_output);
        if (!mixed || ww_starts_with(word, "--benchmark_") == (program->kind == &ww_kind_gbench))
            ww_strings_add(&program->arguments, word);
    }
    return 0;
}

int ww_suite_prepare(ww_suite *suite, ww_program_setting *setting, ww_err *err)
{
    size_t gbench_count = 0;

    if (suite->ready)
        return 0;
    for (size_t i = 0; i < suite->count; i++)
        if (check_command(suite->at[i].command, err))
            return -1;
    for (size_t i = 0; i < suite->count; i++) {
        ww_program_identify(setting, &suite->at[i]);
        gbench_count += suite->at[i].kind == &ww_kind_gbench;
    }
    bool mixed = gbench_count && gbench_count < suite->count;
    for (size_t i = 0; i < suite->count; i++)
        if (give_arguments(&suite->at[i], suite->arguments, mixed, err))
            return -1;
    suite->ready = true;
    return 0;
}

/* A script may start a program of another name, or several. */
static char *name_run(const ww_program *program, const ww_run *run)
{
    const char *own = ww_run_program(run);

    if (!own || !strcmp(own, ww_program_file_name(program->name)))
        return ww_strdup(program->name);
    return ww_format("%s/%s", program->name, own);
}

/* The line and arguments that chose the states. A series can be missing only from a run that made
 * the same choice. */
static char *describe_selection(const ww_program *program)
{
    ww_buf text = {0};

    if (!ww_command_is_file(program->command))
        ww_buf_puts(&text, program->command);
    for (size_t i = 0; i < program->arguments.count; i++)
        ww_buf_printf(&text, "%s%s", text.size ? " " : "", program->arguments.at[i]);
    return ww_buf_take(&text);
}

void ww_suite_sign(const ww_suite *suite, size_t index, ww_run *run)
{
    const ww_program *program = &suite->at[index];
    json_t *command = ww_json_texts(&program->arguments);
    char *name = name_run(program, run), *selection = describe_selection(program);

    json_array_insert_new(command, 0, ww_json_text(program->command));
    ww_note_source(run, "command", command);
    /* Without a name, the scripts of two jobs would count as each other's reruns. */
    if (suite->count > 1 || !ww_run_program(run))
        ww_note_source(run, "name", ww_json_text(name));
    /* The filters that cut a shard out of an nvbench program are no choice of the user's. */
    if (run->shard.count && ww_run_is_converted(run))
        json_object_del(ww_run_source(run), "selection");
    if (*selection && !json_object_get(ww_run_source(run), "selection"))
        ww_note_source(run, "selection", ww_json_text(selection));
    free(selection);
    free(name);
}

size_t ww_suite_find_signer(const ww_suite *suite, const ww_run *run)
{
    const json_t *command = json_object_get(ww_run_source(run), "command");
    size_t index = 0;

    while (index < suite->count &&
           !ww_same_text(suite->at[index].command, json_string_value(json_array_get(command, 0))))
        index++;
    return index;
}

void ww_suite_free(ww_suite *suite)
{
    for (size_t i = 0; i < suite->count; i++)
        ww_strings_free(&suite->at[i].arguments);
    free(suite->at);
    ww_strings_free(&suite->names);
}
