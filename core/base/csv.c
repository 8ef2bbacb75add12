#include "core/base/csv.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"

static bool is_formula(const char *text)
{
    char first = text[strspn(text, " ")];
    double number;

    return first && strchr("=+-@\t\r\n", first) && !ww_parse_real(text, &number);
}

void ww_csv_text(const char *text, ww_buf *out)
{
    text = text ? text : "";
    /* Semicolons and tabs separate cells in some locales. */
    const char *quote = strpbrk(text, ",;\t\"\r\n") ? "\"" : "";

    ww_buf_printf(out, "%s%s", quote, is_formula(text) ? "'" : "");
    for (; *text; text++)
        ww_buf_add(out, *text == '"' ? "\"\"" : text, *text == '"' ? 2 : 1);
    ww_buf_printf(out, "%s,", quote);
}

void ww_csv_number(double value, ww_buf *out)
{
    if (isfinite(value))
        ww_json_print_number(value, out);
    ww_buf_puts(out, ",");
}

void ww_csv_end_row(ww_buf *out)
{
    out->data[out->size - 1] = '\n';
}

typedef struct {
    const char *at;
    size_t line;
    char ends[4]; /* what ends a cell: the separator, CR and LF */
} csv_reader;

static int read_quoted(csv_reader *in, ww_buf *cell, ww_err *err)
{
    size_t first_line = in->line;

    for (in->at++; *in->at != '"' || in->at[1] == '"'; in->at++) {
        if (!*in->at)
            return WW_FAIL(err, "line %zu: a quote is never closed", first_line);
        in->at += *in->at == '"';
        in->line += *in->at == '\n';
        ww_buf_add(cell, in->at, 1);
    }
    in->at++;
    return 0;
}

static int read_cell(csv_reader *in, ww_strings *cells, ww_err *err)
{
    ww_buf cell = {0};

    in->at += strspn(in->at, " ");
    int rc = *in->at == '"' ? read_quoted(in, &cell, err) : 0;
    size_t length = strcspn(in->at, in->ends);
    ww_buf_add(&cell, in->at, length);
    in->at += length;
    *WW_PUSH(cells) = ww_trimmed(cell.data, cell.size);
    ww_buf_free(&cell);
    return rc;
}

static int read_row(csv_reader *in, ww_strings *cells, ww_err *err)
{
    for (bool more = true; more; in->at += more) {
        if (read_cell(in, cells, err))
            return -1;
        more = *in->at == in->ends[0];
    }
    return 0;
}

static bool has_text(const ww_strings *cells)
{
    for (size_t i = 0; i < cells->count; i++)
        if (*cells->at[i])
            return true;
    return false;
}

int ww_csv_parse(const char *text, char separator, ww_csv_rows *rows, ww_err *err)
{
    int rc = 0;

    for (csv_reader in = {text, 1, {separator, '\r', '\n'}}; *in.at && !rc; in.line++) {
        ww_csv_row row = {.line = in.line};

        if (*in.at == '#')
            in.at += strcspn(in.at, "\r\n");
        else
            rc = read_row(&in, &row.cells, err);
        if (has_text(&row.cells))
            *WW_PUSH(rows) = row;
        else
            ww_strings_free(&row.cells);
        in.at += *in.at == '\r';
        in.at += *in.at == '\n';
    }
    return rc;
}

void ww_csv_rows_free(ww_csv_rows *rows)
{
    for (size_t i = 0; i < rows->count; i++)
        ww_strings_free(&rows->at[i].cells);
    free(rows->at);
    *rows = (ww_csv_rows){0};
}
