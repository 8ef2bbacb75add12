/* What the commands that print reports have in common. */
#ifndef WW_SERVER_CLI_COMMANDS_OUTPUT_H
#define WW_SERVER_CLI_COMMANDS_OUTPUT_H

#include "server/cli/commands/command.h"
#include "server/judge/reports/report.h"

typedef struct {
    bool json, markdown;
} ww_form;

/* The rows for --json and --markdown, where `args_type` has the member `ww_form form`. */
#define WW_JSON_OPTION(args_type)                                                                  \
    {                                                                                              \
        "json", WW_OPT_FLAG, offsetof(args_type, form.json), .help = "print JSON"                  \
    }
#define WW_MARKDOWN_OPTION(args_type)                                                              \
    {                                                                                              \
        "markdown", WW_OPT_FLAG, offsetof(args_type, form.markdown),                               \
            .help = "print Markdown that fits a pull request's comment"                            \
    }

int ww_form_check(const ww_form *form, ww_err *err);

void ww_print_json(const json_t *value);

/* Prints `answer` as JSON if the form says so, and else `shown` as `print` lays it out. A NULL
 * `shown` prints nothing. */
void ww_print_answer(const ww_form *form, const json_t *answer,
                     void (*print)(const json_t *shown, ww_buf *out), const json_t *shown);

/* Prints a report or a list {changes} on standard output, and returns its exit code or -1. */
int ww_print_report(const json_t *report, const ww_form *form, bool complete, ww_err *err);

/* Writes the file and its folders, and frees `text`. */
int ww_write_output(const char *path, ww_buf *text, ww_err *err);

/* Each writes a report to a file, unless `path` is NULL. */
int ww_write_markdown(const char *path, const json_t *report, ww_err *err);
int ww_write_junit(const char *path, const json_t *report, ww_err *err);

/* Prints {changes}, and takes the array. Returns -1 if that is NULL. */
int ww_print_changes(json_t *changes, const ww_form *form, ww_err *err);

/* Reads "2" or "2%" as 0.02. */
int ww_parse_percent(const char *text, double *fraction, ww_err *err);

#endif
