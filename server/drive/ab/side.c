#include "server/drive/ab/side.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "server/drive/ab/shell.h"

#define NVBENCH_OPTION " --jsonbin " WW_AB_PLACEHOLDER
#define NVBENCH_HEADING "# Benchmark Results"

enum {
    READ_BYTES = 1 << 20, /* of an output, when it is only searched */
    TAIL_LINES = 10,
    LONGEST_LINE = 300,
    MOST_WARNINGS = 10,
};

/* One execution of a command. */
typedef struct {
    ww_ab_setting *setting;
    ww_ab_side *side;
    char *results, *out, *err; /* paths */
    int status;
} turn;

/* `${out}` is the shell's. */
static const char *find_placeholder(const char *line)
{
    const char *at = strstr(line, WW_AB_PLACEHOLDER);

    while (at && at > line && at[-1] == '$')
        at = strstr(at + 1, WW_AB_PLACEHOLDER);
    return at;
}

static char *expand(const turn *now)
{
    char *line = ww_format("%s%s", now->side->command, now->side->is_nvbench ? NVBENCH_OPTION : "");
    const char *rest = line;
    ww_buf expanded = {0};

    for (const char *at; (at = find_placeholder(rest)); rest = at + strlen(WW_AB_PLACEHOLDER))
        ww_buf_printf(&expanded, "%.*s%s", (int)(at - rest), rest, now->results);
    ww_buf_puts(&expanded, rest);
    free(line);
    return ww_buf_take(&expanded);
}

/* Variables name the file to the harness and to Google Benchmark, also through a wrapper script.
 * The user's own would make the harness record both sides as the checkout's commit. */
static void set_variables(const turn *now)
{
    static const char *const outputs[] = {"WARPWATCH_JSON", "BENCHMARK_OUT"};

    for (size_t i = 0; i < WW_COUNT(outputs); i++) {
        if (find_placeholder(now->side->command))
            unsetenv(outputs[i]);
        else
            setenv(outputs[i], now->results, true);
    }
    setenv("BENCHMARK_OUT_FORMAT", "json", true);
    unsetenv("WARPWATCH_DB");
}

static int execute(turn *now, ww_err *err)
{
    char *line = expand(now);

    set_variables(now);
    int rc = ww_shell_run(&(ww_shell_command){line, now->out, now->err, now->setting->timeout_s},
                          &now->status, err);
    free(line);
    return rc;
}

/* Appends the last lines of an output that are not empty. */
static void read_lines(const char *path, ww_strings *lines)
{
    FILE *file = fopen(path, "rbe");
    char *text = ww_alloc(READ_BYTES + 1, 1), *rest = text;

    if (file && fseek(file, -READ_BYTES, SEEK_END))
        rewind(file);
    if (file && fread(text, 1, READ_BYTES, file))
        for (const char *line; (line = strsep(&rest, "\r\n"));)
            if (*line)
                ww_strings_add(lines, line);
    if (file)
        fclose(file);
    free(text);
}

static void show_tail(const turn *now, const char *path, const char *stream)
{
    ww_strings lines = {0};

    read_lines(path, &lines);
    if (lines.count)
        now->setting->remarks.say("the %s command's standard %s ends with:", now->side->name,
                                  stream);
    for (size_t i = lines.count - WW_MIN(lines.count, TAIL_LINES); i < lines.count; i++)
        now->setting->remarks.say("  | %.*s", LONGEST_LINE, lines.at[i]);
    ww_strings_free(&lines);
}

/* Such as of throttling, or of another process on the card. */
static void pass_on_warnings(const turn *now)
{
    ww_remarks *remarks = &now->setting->remarks;
    ww_strings lines = {0};

    read_lines(now->err, &lines);
    for (size_t i = 0; i < lines.count && json_object_size(remarks->said) < MOST_WARNINGS; i++)
        if (strcasestr(lines.at[i], "warning"))
            ww_remark(remarks, "%s: %.*s", now->side->name, LONGEST_LINE, lines.at[i]);
    ww_strings_free(&lines);
}

static bool printed_line(const turn *now, const char *start)
{
    FILE *file = fopen(now->out, "rbe");
    char line[LONGEST_LINE];
    bool found = false;

    while (file && !found && fgets(line, sizeof line, file))
        found = ww_starts_with(line, start);
    if (file)
        fclose(file);
    return found;
}

/* It was given no file but by variables, and has not followed those. */
static bool only_printed(const turn *now)
{
    return !find_placeholder(now->side->command) && !now->side->is_nvbench &&
           !ww_file_has_bytes(now->results) && ww_file_has_bytes(now->out);
}

/* No variable names a file to nvbench. */
static int execute_for_results(turn *now, ww_err *err)
{
    if (execute(now, err))
        return -1;
    if (now->status || !only_printed(now) || !printed_line(now, NVBENCH_HEADING))
        return 0;
    now->setting->remarks.say("the %s command is nvbench's; starting it again with '%s'",
                              now->side->name, &NVBENCH_OPTION[1]);
    now->side->is_nvbench = true;
    return execute(now, err);
}

static bool has_failed_result(const ww_runs *runs)
{
    for (const ww_run *run = runs->at; run < runs->at + runs->count; run++)
        for (size_t i = 0; i < run->results.count; i++)
            if (run->results.at[i].status > WW_STATUS_SKIPPED)
                return true;
    return false;
}

static int refuse_silence(const turn *now, ww_err *err)
{
    if (find_placeholder(now->side->command))
        return WW_FAIL(err, "it wrote nothing to " WW_AB_PLACEHOLDER);
    return WW_FAIL(err,
                   "it left no results; put " WW_AB_PLACEHOLDER " where it takes the name of "
                   "its JSON file: '--json {out}' for the harness, '--jsonbin {out}' for "
                   "nvbench, '--benchmark_out={out}' for Google Benchmark. If it always writes "
                   "the same file, add '&& mv FILE {out}'");
}

static int read_file(const turn *now, char *path, ww_runs *runs, ww_err *err)
{
    ww_files files = {now->setting->files, &(ww_strings){&path, 1}, WW_FILES_TO_COMPARE,
                      now->setting->remarks.say};

    return access(path, F_OK) ? refuse_silence(now, err) : ww_files_read(&files, runs, err);
}

/* The parser's complaint helps only where JSON was meant. */
static int refuse_output(const turn *now, ww_err *err)
{
    if (!printed_line(now, "{"))
        return refuse_silence(now, err);
    return WW_FAIL(err,
                   "%s; print nothing but the results there, or write them to " WW_AB_PLACEHOLDER,
                   err->message);
}

static int read_output(const turn *now, ww_runs *runs, ww_err *err)
{
    if (read_file(now, now->out, runs, err))
        return refuse_output(now, err);
    rename(now->out, now->results); /* for a kept folder */
    return 0;
}

/* The harness exits with 1 for a result that is wrong or crashed, and records it. */
static int read_results(const turn *now, ww_runs *runs, ww_err *err)
{
    int rc =
        only_printed(now) ? read_output(now, runs, err) : read_file(now, now->results, runs, err);

    if (now->status && (rc || now->status != 1 || !has_failed_result(runs)))
        return WW_FAIL(err, "it exited with %d", now->status);
    return rc;
}

int ww_ab_measure(ww_ab_setting *setting, ww_ab_side *side, int round, ww_runs *runs, ww_err *err)
{
    char *stem = ww_format("%s/%s-%02d", setting->folder, side->name, round);
    turn now = {setting, side, ww_format("%s.json", stem), ww_format("%s.stdout", stem),
                ww_format("%s.stderr", stem)};
    int rc = execute_for_results(&now, err) || read_results(&now, runs, err) ? -1 : 0;

    if (!rc) {
        pass_on_warnings(&now);
    } else if (!ww_shell_was_interrupted()) {
        show_tail(&now, now.out, "output");
        show_tail(&now, now.err, "error");
        ww_err_prefix(err, "the %s command, '%.200s', failed in round %d", side->name,
                      side->command, round);
    }
    free(now.results);
    free(now.out);
    free(now.err);
    free(stem);
    return rc;
}

int ww_ab_narrow(const ww_ab_setting *setting, json_t *series, ww_err *err)
{
    /* Not *.json, which in a kept folder are the results. */
    char *path = ww_format("%s/only", setting->folder);
    json_t *report = json_pack("{sOsb}", "changes", series, "listed_policies_only", true);
    ww_buf text = {0};

    ww_json_print(report, 0, &text);
    int rc = ww_file_write(path, text.data, text.size, err);
    setenv("WARPWATCH_ONLY", path, true);
    ww_buf_free(&text);
    json_decref(report);
    free(path);
    return rc;
}
