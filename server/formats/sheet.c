#include "server/formats/sheet.h"

#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "server/formats/convert.h"
#include "server/formats/json_text.h"

#define DIGITS "0123456789"

enum {
    MOST_LINES_ABOVE = 50,
    MOST_ATTEMPTS = 4, /* lines that are tried as the header; each costs a parse of the text */
    LONGEST_HEADER = 1 << 20, /* bytes */
};

int ww_find_column(const ww_strings *header, const char *names)
{
    for (size_t length; *names && *names != ','; names += length + (names[length] == '|')) {
        length = strcspn(names, "|,");
        for (size_t i = 0; i < header->count; i++)
            if (!strncasecmp(header->at[i], names, length) && !header->at[i][length])
                return (int)i;
    }
    return WW_NO_COLUMN;
}

bool ww_has_columns(const ww_strings *header, const char *names)
{
    for (; *names; names += strspn(names, ",")) {
        if (ww_find_column(header, names) == WW_NO_COLUMN)
            return false;
        names += strcspn(names, ",");
    }
    return true;
}

/* The separator that splits the line into the most cells, if those are a header; else 0. */
static char separator_of(const ww_importer *format, const char *line, size_t length)
{
    char *text = ww_strndup(line, WW_MIN(length, LONGEST_HEADER)), chosen = 0;
    size_t most = 1;

    for (const char *separator = ",;\t"; *separator; separator++) {
        ww_csv_rows rows = {0};
        ww_err ignored;

        if (!ww_csv_parse(text, *separator, &rows, &ignored) && rows.count &&
            rows.at[0].cells.count > most) {
            most = rows.at[0].cells.count;
            chosen = format->is_header(&rows.at[0].cells) ? *separator : '\0';
        }
        ww_csv_rows_free(&rows);
    }
    free(text);
    return chosen;
}

/* The decimal mark that a number shows, or 0: "1,234" shows none, unlike "0,234" or "1,234,567". */
static char mark_shown_by(const char *cell)
{
    const char *digits = cell + (*cell == '-'), *end = digits + strspn(digits, DIGITS ".,");
    const char *first = strpbrk(digits, ".,"), *last = first;

    if (!first || first >= end || (*end && *end != 'e' && *end != 'E'))
        return 0;
    for (const char *at = first; at < end; at++)
        last = isdigit((unsigned char)*at) ? last : at;
    bool ends_with_group = end - last == 4;

    if (first != last && *first == *last)
        return ends_with_group ? (*last == ',' ? '.' : ',') : '\0';
    bool may_be_thousands =
        first == last && ends_with_group && !*end && *digits != '0' && first - digits <= 3;
    return may_be_thousands ? '\0' : *last;
}

/* The mark that most numbers in the columns from `first` up to `end` show, or 0. */
static char find_decimal_mark(const ww_csv_rows *rows, size_t first, size_t end)
{
    size_t points = 0, commas = 0;

    for (size_t r = 1; r < rows->count; r++) {
        for (size_t i = first; i < WW_MIN(end, rows->at[r].cells.count); i++) {
            char mark = mark_shown_by(rows->at[r].cells.at[i]);

            points += mark == '.';
            commas += mark == ',';
        }
    }
    return commas > points ? ',' : points ? '.' : '\0';
}

/* A column's own numbers count first, since a version such as 12.4 has a point in any locale. */
static char *find_column_marks(const ww_csv_rows *rows, char usual)
{
    size_t width = rows->at[0].cells.count;
    char *marks = ww_alloc(width, 1);

    for (size_t i = 0; i < width; i++) {
        char own = find_decimal_mark(rows, i, i + 1);

        marks[i] = own ? own : usual;
    }
    return marks;
}

static int check_encoding(const ww_csv_rows *rows, ww_err *err)
{
    for (size_t r = 0; r < rows->count; r++)
        for (size_t i = 0; i < rows->at[r].cells.count; i++)
            if (!ww_utf8_valid(rows->at[r].cells.at[i]))
                return WW_FAIL(err, "line %zu: it is not UTF-8; save the file as CSV in UTF-8",
                               rows->at[r].line);
    return 0;
}

static int read_from_header(const ww_importer *format, const char *text, const char *header,
                            ww_sheet *sheet, ww_err *err)
{
    size_t above = ww_line_at(text, header) - 1;
    int rc = ww_csv_parse(header, sheet->separator, &sheet->rows, err);

    if (rc && above)
        ww_err_prefix(err, "in the table that begins at line %zu", above + 1);
    for (size_t i = 0; i < sheet->rows.count; i++)
        sheet->rows.at[i].line += above;
    if (!rc && !(rc = check_encoding(&sheet->rows, err))) {
        sheet->header = &sheet->rows.at[0].cells;
        sheet->decimal_mark = find_decimal_mark(&sheet->rows, 0, sheet->header->count);
        sheet->column_marks = find_column_marks(&sheet->rows, sheet->decimal_mark);
        rc = format->read_sheet(sheet, err);
    }
    free(sheet->column_marks);
    ww_csv_rows_free(&sheet->rows);
    return rc;
}

int ww_sheet_read(const ww_importer *format, const char *text, const char *start,
                  ww_result_file *file, ww_err *err)
{
    if (ww_looks_like_json(start))
        return WW_OTHER_FORMAT;
    for (int above = 0, attempts = 0;
         *start && above < MOST_LINES_ABOVE && attempts < MOST_ATTEMPTS; above++) {
        size_t length = strcspn(start, "\r\n");
        ww_sheet sheet = {file, .separator = separator_of(format, start, length)};
        int rc =
            sheet.separator ? read_from_header(format, text, start, &sheet, err) : WW_OTHER_FORMAT;

        if (rc != WW_OTHER_FORMAT)
            return rc;
        attempts += sheet.separator != 0;
        start += length + strspn(start + length, "\r\n");
    }
    return WW_OTHER_FORMAT;
}

/* The number of cells up to the last that is not empty. */
static size_t width_of(const ww_strings *cells)
{
    size_t width = cells->count;

    while (width && !*cells->at[width - 1])
        width--;
    return width;
}

static bool repeats_header(const ww_sheet *sheet)
{
    for (size_t i = 0; i < width_of(sheet->row); i++)
        if (i >= sheet->header->count || strcmp(sheet->row->at[i], sheet->header->at[i]))
            return false;
    return true;
}

int ww_sheet_each(ww_sheet *sheet, int (*visit)(ww_sheet *sheet, void *context, ww_err *err),
                  void *context, ww_err *err)
{
    for (size_t r = 1; r < sheet->rows.count; r++) {
        sheet->row = &sheet->rows.at[r].cells;
        if (width_of(sheet->row) > sheet->header->count)
            return WW_FAIL(err, "line %zu: it has %zu cells, but the header has %zu",
                           sheet->rows.at[r].line, width_of(sheet->row), sheet->header->count);
        if (width_of(sheet->row) > 1 && !repeats_header(sheet) && visit(sheet, context, err))
            return WW_FAIL_IN(err, "line %zu", sheet->rows.at[r].line);
    }
    return 0;
}

const char *ww_cell_of(const ww_strings *cells, int column)
{
    return column >= 0 && (size_t)column < cells->count && *cells->at[column] ? cells->at[column]
                                                                              : NULL;
}

const char *ww_sheet_cell(const ww_sheet *sheet, int column)
{
    return ww_cell_of(sheet->row, column);
}

const char *ww_sheet_text(const ww_sheet *sheet, const char *names)
{
    return ww_sheet_cell(sheet, ww_find_column(sheet->header, names));
}

/* The length of a thousands separator, which has three digits after it. */
static size_t group_mark_length(const char *at, char decimal_mark)
{
    const char *const marks[] = {
        decimal_mark == ',' ? "." : ",", " ", "'", "\u2019", "\u00a0", "\u202f"};

    for (size_t i = 0; i < WW_COUNT(marks); i++)
        if (ww_starts_with(at, marks[i]) && strspn(at + strlen(marks[i]), DIGITS) == 3)
            return strlen(marks[i]);
    return 0;
}

static bool parse_number(const char *cell, char decimal_mark, double *value)
{
    bool in_fraction = false;
    ww_buf plain = {0};

    for (const char *at = cell; *at; at++) {
        at += in_fraction || at == cell ? 0 : group_mark_length(at, decimal_mark);
        in_fraction |= *at == '.' || *at == ',';
        ww_buf_add(&plain, *at == ',' && decimal_mark == ',' ? "." : at, 1);
    }
    bool parsed = ww_parse_real(ww_buf_text(&plain), value);
    ww_buf_free(&plain);
    return parsed;
}

int ww_sheet_number(const ww_sheet *sheet, int column, double *value, ww_err *err)
{
    const ww_strings blanks = {(char *[]){"n/a", "na", "-", "null", "none"}, 5};
    const char *cell = ww_sheet_cell(sheet, column);

    *value = NAN;
    if (!cell || !cell[ww_non_finite_length(cell)])
        return 0;
    for (size_t i = 0; i < blanks.count; i++)
        if (!strcasecmp(cell, blanks.at[i]))
            return 0;
    if (!parse_number(cell, sheet->column_marks[column], value))
        return WW_FAIL(err, "'%.80s' in the column '%.80s' is not a number", cell,
                       sheet->header->at[column]);
    if (!sheet->column_marks[column] && sheet->separator != ',' && strchr(cell, ','))
        return WW_FAIL(err,
                       "the comma in '%.80s' may mark decimals or thousands; save the file with "
                       "decimal points and no thousands separators",
                       cell);
    return 0;
}

/* A version such as 12.10 is a plain number too, but must keep its last digit. */
static bool is_plainly_spelt(const char *cell, double value)
{
    const char *point = strchr(cell, '.');
    bool is_padded = point && (strlen(point) > 3 || !point[1 + strspn(point + 1, "0")]);
    double plain;

    return !is_padded && ww_parse_real(cell, &plain) && plain == value;
}

/* The table's decimal mark counts here, since a column of shapes such as "128,10" shows a comma. */
json_t *ww_sheet_axis(const ww_sheet *sheet, int column)
{
    const char *cell = ww_sheet_cell(sheet, column);
    ww_buf text = {0};
    double value;

    if (!cell || !parse_number(cell, sheet->decimal_mark, &value) || is_plainly_spelt(cell, value))
        return json_string(cell);
    ww_json_print_number(value, &text);
    json_t *axis = json_string(text.data);
    ww_buf_free(&text);
    return axis;
}

ww_date_order ww_sheet_date_order(const ww_sheet *sheet, int column)
{
    ww_date_order order = {0};

    for (size_t r = 1; r < sheet->rows.count; r++)
        ww_date_order_learn(&order, ww_cell_of(&sheet->rows.at[r].cells, column));
    return order;
}

/* The bracket that matches the one at the end of the text, or NULL. */
static const char *find_opening(const char *text)
{
    int depth = 0;

    for (size_t i = strlen(text); i--;) {
        const char *at = text + i;

        depth += (*at == ')' || *at == ']') - (*at == '(' || *at == '[');
        if (depth <= 0)
            return !depth && at[1] ? at : NULL;
    }
    return NULL;
}

char *ww_split_heading(const char *heading, char **unit)
{
    const char *open = find_opening(heading);

    *unit = open ? ww_trimmed(open + 1, strlen(open) - 2) : NULL;
    return ww_trimmed(heading, open ? (size_t)(open - heading) : strlen(heading));
}
