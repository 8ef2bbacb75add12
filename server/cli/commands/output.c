#include "server/cli/commands/output.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "server/cli/print/print.h"

enum {
    /* More than any measurement has, and few enough that 0.1 prints as 0.1. */
    JSON_DIGITS = 12
};

int ww_form_check(const ww_form *form, ww_err *err)
{
    return form->json && form->markdown ? WW_FAIL(err, "give --json or --markdown, not both") : 0;
}

void ww_print_json(const json_t *value)
{
    ww_buf text = {0};

    ww_json_print(value, JSON_INDENT(1) | JSON_REAL_PRECISION(JSON_DIGITS), &text);
    puts(ww_buf_text(&text));
    ww_buf_free(&text);
}

void ww_print_answer(const ww_form *form, const json_t *answer,
                     void (*print)(const json_t *shown, ww_buf *out), const json_t *shown)
{
    ww_buf text = {0};

    if (form->json)
        ww_print_json(answer);
    else if (shown)
        print(shown, &text);
    fputs(ww_buf_text(&text), stdout);
    ww_buf_free(&text);
}

int ww_print_report(const json_t *report, const ww_form *form, bool complete, ww_err *err)
{
    ww_buf text = {0};

    if (ww_form_check(form, err))
        return -1;
    if (form->json)
        ww_print_json(report);
    else
        (form->markdown ? ww_print_markdown : ww_print_text)(report, complete, &text);
    fputs(ww_buf_text(&text), stdout);
    ww_buf_free(&text);
    if (ww_json_is(report, "outcome", WW_OUTCOME_NOTHING))
        return WW_EXIT_NOTHING_TO_COMPARE;
    return ww_json_is(report, "outcome", WW_OUTCOME_REGRESSION) ? WW_EXIT_REGRESSION : WW_EXIT_OK;
}

int ww_write_output(const char *path, ww_buf *text, ww_err *err)
{
    int rc = ww_make_parents(path, err) ? -1 : ww_file_write(path, text->data, text->size, err);

    ww_buf_free(text);
    return rc;
}

int ww_write_markdown(const char *path, const json_t *report, ww_err *err)
{
    ww_buf text = {0};

    if (!path)
        return 0;
    ww_print_markdown(report, false, &text);
    return ww_write_output(path, &text, err);
}

int ww_write_junit(const char *path, const json_t *report, ww_err *err)
{
    ww_buf text = {0};

    if (!path)
        return 0;
    ww_print_junit(report, &text);
    return ww_write_output(path, &text, err);
}

int ww_print_changes(json_t *changes, const ww_form *form, ww_err *err)
{
    if (!changes)
        return -1;
    json_t *list = json_pack("{so}", "changes", changes);
    int code = ww_print_report(list, form, true, err);
    json_decref(list);
    return code;
}

int ww_parse_percent(const char *text, double *fraction, ww_err *err)
{
    size_t length = strlen(text);
    char *number = ww_strndup(text, length - (length && text[length - 1] == '%'));
    bool valid = ww_parse_real(number, fraction) && *fraction >= 0 && *fraction <= 1000;

    free(number);
    if (!valid)
        return WW_FAIL(err, "'%.80s' is not a percentage from 0 to 1000, such as 2.5%%", text);
    *fraction /= 100;
    return 0;
}
