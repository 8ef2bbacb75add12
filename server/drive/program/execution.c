#include "server/drive/program/execution.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/drive/program/child.h"
#include "server/drive/program/folder.h"
#include "server/formats/convert.h"

#define PLACEHOLDER WW_RESULTS_PLACEHOLDER

enum {
    MOST_ANSWER_BYTES = 64 << 20,
    QUERY_SECONDS = 25, /* enough to start CUDA on a machine with many GPUs */
};

typedef struct {
    const ww_execution *execution;
    char *results, *out, *err; /* paths */
    ww_child child;
    int status;
} attempt;

static attempt begin(const ww_execution *execution, const char *stem, int timeout_s)
{
    attempt now = {execution, ww_format("%s.json", stem), ww_format("%s.stdout", stem),
                   ww_format("%s.stderr", stem)};

    now.child = (ww_child){execution->program->title,
                           .out_path = now.out,
                           .err_path = now.err,
                           .timeout_s = timeout_s,
                           .remarks = &execution->setting->remarks,
                           .meanwhile = execution->setting->meanwhile,
                           .context = execution->setting->context};
    return now;
}

static void end(attempt *now)
{
    free(now->results);
    free(now->out);
    free(now->err);
}

bool ww_program_has_placeholder(const ww_program *program, const char *placeholder)
{
    for (size_t i = 0; i < program->arguments.count; i++)
        if (ww_has_placeholder(program->arguments.at[i], placeholder))
            return true;
    return ww_has_placeholder(program->command, placeholder);
}

static bool has_placeholder(const ww_execution *execution)
{
    return ww_program_has_placeholder(
        &(ww_program){execution->program->command, .arguments = *execution->arguments},
        PLACEHOLDER);
}

static char *expand(const char *text, const attempt *now)
{
    const ww_program *program = now->execution->program;

    return ww_fill_placeholders(text,
                                &(ww_placeholders){now->results, program->header, program->built});
}

bool ww_command_is_file(const char *command)
{
    struct stat info;

    return !stat(command, &info) && S_ISREG(info.st_mode);
}

ww_strings ww_files_of_command(const char *command, const char *directory)
{
    ww_strings words = {0}, files = {0}, folders = {0};
    const char *here = directory;

    if (ww_command_is_file(command))
        ww_strings_add(&words, command);
    else
        words = ww_split_words(command, " \t\n'\";&|()<>");
    for (size_t i = 0; i < words.count; i++) {
        char *path = here && *words.at[i] != '/' ? ww_format("%s/%s", here, words.at[i])
                                                 : ww_strdup(words.at[i]);

        if (i && !strcmp(words.at[i - 1], "cd"))
            here = *WW_PUSH(&folders) = path;
        else if (ww_command_is_file(path))
            *WW_PUSH(&files) = path;
        else
            free(path);
    }
    ww_strings_free(&folders);
    ww_strings_free(&words);
    return files;
}

/* The arguments become the shell's "$@", so that they need no quoting. */
static void add_shell(const attempt *now, bool has_arguments, ww_strings *argv)
{
    const ww_program *program = now->execution->program;
    bool is_file = !program->directory && ww_command_is_file(program->command);
    char *line = is_file ? ww_strdup("exec \"$0\"") : expand(program->command, now);
    ww_buf script = {0};

    if (program->directory)
        ww_buf_printf(&script, "cd %s || exit\n", program->directory);
    ww_buf_printf(&script, "%s%s", line, has_arguments ? " \"$@\"" : "");
    ww_strings_add(argv, "/bin/sh");
    ww_strings_add(argv, "-c");
    *WW_PUSH(argv) = ww_buf_take(&script);
    *WW_PUSH(argv) =
        is_file ? ww_format("%s%s", strchr(program->command, '/') ? "" : "./", program->command)
                : ww_strdup("sh");
    free(line);
}

/* Variables name the file to the harness and to Google Benchmark, also through a wrapper script. */
static void list_variables(const attempt *now, ww_strings *variables)
{
    static const char *const outputs[] = {"WARPWATCH_JSON", "BENCHMARK_OUT"};

    for (size_t i = 0; i < WW_COUNT(outputs); i++)
        *WW_PUSH(variables) = has_placeholder(now->execution)
                                  ? ww_strdup(outputs[i])
                                  : ww_format("%s=%s", outputs[i], now->results);
    ww_strings_add(variables, "BENCHMARK_OUT_FORMAT=json");
    if (now->execution->only)
        *WW_PUSH(variables) = ww_format("WARPWATCH_ONLY=%s", now->execution->only);
    if (now->execution->variables)
        ww_strings_extend(variables, now->execution->variables);
}

/* `option` and `value` follow the arguments, unless they are NULL. */
static int run(attempt *now, const char *option, const char *value, ww_err *err)
{
    const ww_strings *arguments = now->execution->arguments;
    ww_strings argv = {0}, variables = {0};

    add_shell(now, arguments->count || option, &argv);
    for (size_t i = 0; i < arguments->count; i++)
        *WW_PUSH(&argv) = expand(arguments->at[i], now);
    ww_strings_add(&argv, option);
    ww_strings_add(&argv, value);
    *WW_PUSH(&argv) = NULL;
    list_variables(now, &variables);
    now->child.argv = (const char *const *)argv.at;
    now->child.variables = &variables;
    int rc = ww_child_run(&now->child, &now->status, err);
    ww_strings_free(&argv);
    ww_strings_free(&variables);
    return rc;
}

static int run_for_results(attempt *now, ww_err *err)
{
    const ww_program_kind *kind = now->execution->program->kind;
    const char *option = kind && !has_placeholder(now->execution) ? kind->output_option : NULL;

    return run(now, option, option ? now->results : NULL, err);
}

/* Whether a line of the file starts with `text`. */
static bool has_line(const char *path, const char *text)
{
    FILE *file = fopen(path, "rbe");
    char line[BUFSIZ];
    bool found = false;

    while (file && !found && fgets(line, sizeof line, file))
        found = ww_starts_with(line, text);
    if (file)
        fclose(file);
    return found;
}

/* Only variables named a file to the program, and it has printed instead of writing that file. */
static bool only_printed(const attempt *now)
{
    const ww_program_kind *kind = now->execution->program->kind;

    return (!kind || kind == &ww_kind_other) && !has_placeholder(now->execution) &&
           !ww_file_has_bytes(now->results) && ww_file_has_bytes(now->out);
}

/* If its output shows a kind that needs an option to write a file, it runs again with that. */
static int run_and_learn_kind(attempt *now, ww_err *err)
{
    ww_program *program = now->execution->program;

    if (run_for_results(now, err))
        return -1;
    for (const ww_program_kind *const *kind = ww_known_kinds; *kind; kind++) {
        if (now->status || !only_printed(now) || !(*kind)->output_line ||
            !has_line(now->out, (*kind)->output_line))
            continue;
        now->child.remarks->say("%s is %s's; starting it again with '%s " PLACEHOLDER "'",
                                program->title, (*kind)->name, (*kind)->output_option);
        program->kind = *kind;
        return run_for_results(now, err);
    }
    return 0;
}

#define HOW_TO_GIVE_A_FILE                                                                         \
    "put " PLACEHOLDER " where it takes the name of its result file: '--json {out}' for the "      \
    "harness, '--jsonbin {out}' for nvbench, '--benchmark_out={out}' for Google Benchmark. If it " \
    "always writes the same file, add '&& mv FILE {out}'"

static int refuse_silence(const attempt *now, ww_err *err)
{
    if (has_placeholder(now->execution))
        return WW_FAIL(err, "it wrote nothing to " PLACEHOLDER);
    return WW_FAIL(err, "it left no results; " HOW_TO_GIVE_A_FILE);
}

static int read_file(const attempt *now, char *path, ww_runs *runs, ww_err *err)
{
    const ww_program_setting *setting = now->execution->setting;
    ww_files files = {setting->files, &(ww_strings){&path, 1}, WW_FILES_TO_COMPARE,
                      setting->remarks.say, setting->remarks.said};

    return access(path, F_OK) ? refuse_silence(now, err) : ww_files_read(&files, runs, err);
}

/* The importer's error is shown only if the output looks like an attempt at results. */
static int refuse_output(const attempt *now, ww_err *err)
{
    if (!has_line(now->out, "{") && strstr(err->message, WW_UNKNOWN_FORMAT))
        return WW_FAIL(
            err, "it left no results, and its output is in no known format; let it print nothing "
                 "but results, such as lines of 'name value unit', or " HOW_TO_GIVE_A_FILE);
    return WW_FAIL(err, "%s; print nothing but the results there, or write them to " PLACEHOLDER,
                   err->message);
}

static int read_results(const attempt *now, ww_runs *runs, ww_err *err)
{
    if (!only_printed(now))
        return read_file(now, now->results, runs, err);
    if (read_file(now, now->out, runs, err))
        return refuse_output(now, err);
    rename(now->out, now->results); /* for a kept folder */
    return 0;
}

static bool has_failed_result(const ww_runs *runs)
{
    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++)
        for (size_t i = 0; i < run->results.count; i++)
            if (run->results.at[i].status > WW_STATUS_SKIPPED)
                return true;
    return false;
}

/* The harness exits with 1 for a result that is wrong or crashed, and records it. */
static int measure(attempt *now, ww_runs *runs, ww_err *err)
{
    if (run_and_learn_kind(now, err)) {
        read_results(now, runs, &(ww_err){0});
        return -1;
    }
    int rc = read_results(now, runs, err);
    if (now->status && (rc || now->status != 1 || !has_failed_result(runs)))
        return WW_FAIL(err, "it exited with %d", now->status);
    return rc;
}

int ww_execute(const ww_execution *execution, ww_runs *runs, ww_err *err)
{
    attempt now = begin(execution, execution->stem, execution->setting->timeout_s);
    ww_runs measured = {0};
    int rc = measure(&now, &measured, err);

    execution->program->has_crashed |= rc && now.status;
    if (rc && !execution->profiles)
        ww_child_show_output(&now.child);
    else if (!execution->profiles)
        ww_child_show_warnings(&now.child, execution->program->name);
    ww_runs_move(&measured, runs);
    end(&now);
    return rc;
}

char *ww_execute_query(const ww_execution *execution, const char *option)
{
    ww_buf answer = {0};
    ww_err ignored;
    char *folder = ww_work_folder_open(NULL, &ignored);

    if (!folder)
        return ww_buf_take(&answer);
    char *stem = ww_format("%s/query", folder);
    attempt now = begin(execution, stem, QUERY_SECONDS);
    if (!run(&now, option, NULL, &ignored) && !now.status)
        ww_file_read(now.out, MOST_ANSWER_BYTES, &answer, &ignored);
    end(&now);
    free(stem);
    ww_work_folder_close(folder);
    return ww_buf_take(&answer);
}
