#include "server/formats/gbench/salvage.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/formats/convert.h"

#define DIGITS "0123456789"
#define CONTEXT_LINE "\"context\": {"
#define ROWS_LINE "\"benchmarks\": ["

enum {
    MAX_DEPTH = 8
};

typedef struct {
    const char *rest; /* the text after `line` */
    char *line;       /* trimmed, and without its comma */
    size_t number;
    bool decimal_comma;
} reader;

static bool next_line(reader *in)
{
    while (*in->rest) {
        size_t length = strcspn(in->rest, "\n");

        free(in->line);
        in->line = ww_trimmed(in->rest, length);
        in->rest += length + (in->rest[length] != '\0');
        in->number++;
        if (ww_ends_with(in->line, ","))
            in->line[strlen(in->line) - 1] = '\0';
        if (*in->line)
            return true;
    }
    return false;
}

static const char *upcoming(const reader *in)
{
    return in->rest + strspn(in->rest, " \t\r\n");
}

/* Times have an exponent, and so show which mark the locale has. */
static bool has_decimal_comma(const char *text)
{
    const char *time = strstr(text, "\"real_time\": ");
    const char *mark = time ? time + strlen("\"real_time\": ") : "";

    mark += strspn(mark, DIGITS);
    return *mark == ',' && isdigit((unsigned char)mark[1]) &&
           mark[1 + strspn(mark + 1, DIGITS)] == 'e';
}

/* The length of the mark, in whatever locale, that stands before a group of three digits. */
static size_t group_mark_length(const char *at, bool decimal_comma)
{
    const char *const marks[] = {
        decimal_comma ? "." : ",", "'", " ", "\xa0", "\u00a0", "\u202f", "\u2019"};

    for (size_t i = 0; i < WW_COUNT(marks); i++)
        if (ww_starts_with(at, marks[i]) && isdigit((unsigned char)at[strlen(marks[i])]))
            return strlen(marks[i]);
    return 0;
}

static json_t *parse_number(const char *text, bool decimal_comma)
{
    ww_buf plain = {0};
    double number;

    while (*text) {
        text += group_mark_length(text, decimal_comma);
        ww_buf_add(&plain, *text == ',' ? "." : text, 1);
        text++;
    }
    bool parsed = ww_parse_real(ww_buf_text(&plain), &number);
    ww_buf_free(&plain);
    return parsed ? ww_json_number(number) : NULL;
}

/* With its escapes if they are valid, and else as it stands. */
static json_t *parse_string(const char *quoted, size_t length)
{
    json_t *string = json_loadb(quoted, length, JSON_DECODE_ANY, NULL);

    if (string)
        return string;
    char *raw = ww_strndup(quoted + 1, length - 2);
    string = ww_json_text(raw);
    free(raw);
    return string;
}

static json_t *parse_scalar(const char *text, bool decimal_comma)
{
    size_t length = strlen(text);

    if (length > 1 && text[0] == '"' && text[length - 1] == '"')
        return parse_string(text, length);
    if (length && ww_non_finite_length(text) == length)
        return json_null();
    if (isdigit((unsigned char)text[*text == '-']))
        return parse_number(text, decimal_comma);
    return json_loads(text, JSON_DECODE_ANY, NULL);
}

static int read_members(reader *in, int depth, json_t *object);

/* NULL at a line that does not fit, and at the end of the text. */
static json_t *read_value(reader *in, const char *text, int depth)
{
    bool is_object = !strcmp(text, "{");

    if (!is_object && strcmp(text, "["))
        return parse_scalar(text, in->decimal_comma);
    json_t *value = is_object ? json_object() : json_array();
    int rc = depth < MAX_DEPTH ? 0 : -1;
    if (is_object && !rc)
        rc = read_members(in, depth + 1, value);
    while (!is_object && !rc) {
        if (!next_line(in))
            rc = -1;
        else if (*in->line == ']')
            break;
        else
            rc = json_array_append_new(value, read_value(in, in->line, depth + 1));
    }
    if (rc)
        json_decref(value);
    return rc ? NULL : value;
}

/* Of equal keys the first is the library's, and the second a counter. */
static int read_member(reader *in, int depth, json_t *object)
{
    const char *colon = *in->line == '"' ? strstr(in->line + 1, "\": ") : NULL;

    if (!colon)
        return -1;
    if (ww_starts_with(in->line, "\"load_avg\": [") && ww_ends_with(in->line, "]"))
        return 0; /* it is of no use, and with decimal commas unreadable */
    json_t *key = parse_string(in->line, (size_t)(colon + 1 - in->line));
    json_t *value = read_value(in, colon + strlen("\": "), depth);
    int rc = value ? 0 : -1;
    if (value && !json_object_get(object, json_string_value(key)))
        json_object_set(object, json_string_value(key), value);
    json_decref(value);
    json_decref(key);
    return rc;
}

/* Console text may follow the closing brace on its line. */
static int read_members(reader *in, int depth, json_t *object)
{
    while (next_line(in)) {
        if (*in->line == '}')
            return 0;
        if (read_member(in, depth, object))
            return -1;
    }
    return -1;
}

static int misfit(const reader *in, const char *within, ww_err *err)
{
    return WW_FAIL(err, "line %zu: '%.80s' does not fit in %s", in->number, in->line, within);
}

/* A benchmark's own output may look like the start of a row, but has no iterations. A row that the
 * text ends in is dropped. */
static int read_row(reader *in, json_t *rows, ww_err *err)
{
    json_t *row = json_object();
    bool whole = !read_members(in, 1, row);
    bool genuine = json_object_get(row, "iterations") || json_object_get(row, "run_type") ||
                   json_object_get(row, "real_time");

    if (whole && genuine)
        json_array_append(rows, row);
    json_decref(row);
    return genuine && !whole && *upcoming(in) ? misfit(in, "a result", err) : 0;
}

static int read_rows(reader *in, json_t *rows, ww_result_file *file, ww_err *err)
{
    bool closed = false;

    while (next_line(in)) {
        if (ww_ends_with(in->line, "{") && ww_starts_with(upcoming(in), "\"name\": ")) {
            closed = false;
            if (read_row(in, rows, err))
                return -1;
        } else if (ww_starts_with(in->line, "\"real_time\": ")) {
            return WW_FAIL(err, "line %zu: the start of this result is damaged", in->number);
        } else if (ww_ends_with(in->line, "]") && *upcoming(in) == '}') {
            closed = true;
        } else if (ww_ends_with(in->line, CONTEXT_LINE)) {
            *WW_PUSH(&file->warnings) =
                ww_format("another execution's output begins at line %zu; its results count as the "
                          "first one's, with that date and machine",
                          in->number);
        }
    }
    if (!closed && !json_array_size(rows))
        return WW_FAIL(err, "line %zu: it is cut short before its first result", in->number);
    if (!closed)
        *WW_PUSH(&file->warnings) =
            ww_format("it is cut short at line %zu, as by a crash; its %zu complete rows are kept",
                      in->number, json_array_size(rows));
    return 0;
}

static bool skip_to(reader *in, const char *line)
{
    while (next_line(in))
        if (ww_ends_with(in->line, line))
            return true;
    return false;
}

int ww_gbench_salvage(const char *text, json_t **document, ww_result_file *file, ww_err *err)
{
    reader in = {text, .decimal_comma = has_decimal_comma(text)};
    json_t *context = json_object(), *rows = json_array();
    int rc = 0;

    if (skip_to(&in, CONTEXT_LINE) && strstr(in.rest, ROWS_LINE)) {
        if (read_members(&in, 1, context))
            rc = misfit(&in, "the context", err);
        else if (skip_to(&in, ROWS_LINE) && !(rc = read_rows(&in, rows, file, err)))
            *document = json_pack("{sOsO}", "context", context, "benchmarks", rows);
    }
    json_decref(context);
    json_decref(rows);
    free(in.line);
    return rc;
}
