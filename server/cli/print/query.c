#include "server/cli/print/query.h"

#include <math.h>

#include "core/base/csv.h"
#include "core/base/table.h"

static bool is_numeric(const json_t *rows, size_t column)
{
    bool any = false;

    for (size_t i = 0; i < json_array_size(rows); i++) {
        const json_t *value = json_array_get(json_array_get(rows, i), column);

        if (json_is_string(value))
            return false;
        any |= json_is_number(value);
    }
    return any;
}

static void add_cell(ww_table *table, const json_t *value)
{
    double size = fabs(json_real_value(value));

    if (json_is_integer(value))
        ww_table_cell(table, "%" JSON_INTEGER_FORMAT, json_integer_value(value));
    else if (json_is_real(value)) /* bytes per second are read more easily without an exponent */
        ww_table_cell(table, size >= 1e9 && size < 1e15 ? "%.0f" : "%.10g", json_real_value(value));
    else
        ww_table_cell(table, "%s", json_is_string(value) ? json_string_value(value) : "NULL");
}

void ww_answer_print_table(const json_t *answer, ww_buf *out)
{
    const json_t *rows = json_object_get(answer, "rows"), *row, *value;
    ww_table table = {.keeps_empty_columns = true};
    size_t i, column;

    json_array_foreach (json_object_get(answer, "columns"), column, value)
        ww_table_column(&table, json_string_value(value),
                        is_numeric(rows, column) ? WW_ALIGN_RIGHT : WW_ALIGN_LEFT);
    json_array_foreach (rows, i, row)
        json_array_foreach (row, column, value)
            add_cell(&table, value);
    ww_table_print(&table, out);
    ww_table_free(&table);
}

static void print_csv_row(const json_t *row, ww_buf *out)
{
    const json_t *value;
    size_t column;

    json_array_foreach (row, column, value) {
        if (json_is_integer(value))
            ww_buf_printf(out, "%" JSON_INTEGER_FORMAT ",", json_integer_value(value));
        else if (json_is_real(value))
            ww_csv_number(json_real_value(value), out);
        else if (json_array_size(row) == 1 && !json_string_length(value))
            ww_buf_puts(out, "\"\","); /* readers pass over a blank line */
        else
            ww_csv_text(json_string_value(value), out);
    }
    if (json_array_size(row))
        ww_csv_end_row(out);
}

void ww_answer_print_csv(const json_t *answer, ww_buf *out)
{
    const json_t *row;
    size_t i;

    print_csv_row(json_object_get(answer, "columns"), out);
    json_array_foreach (json_object_get(answer, "rows"), i, row)
        print_csv_row(row, out);
}

static void print_json_row(const json_t *row, ww_buf *out)
{
    const json_t *value;
    size_t column;

    ww_buf_puts(out, "[");
    json_array_foreach (row, column, value) {
        ww_buf_puts(out, column ? ", " : "");
        if (json_is_real(value))
            ww_json_print_number(json_real_value(value), out);
        else
            ww_json_print(value, 0, out);
    }
    ww_buf_puts(out, "]");
}

void ww_answer_print_json(const json_t *answer, ww_buf *out)
{
    const json_t *row;
    size_t i;

    ww_buf_puts(out, "{\"columns\": ");
    print_json_row(json_object_get(answer, "columns"), out);
    ww_buf_puts(out, ",\n \"rows\": [");
    json_array_foreach (json_object_get(answer, "rows"), i, row) {
        ww_buf_puts(out, i ? ",\n  " : "\n  ");
        print_json_row(row, out);
    }
    ww_buf_printf(out, "],\n \"truncated\": %s}\n",
                  ww_json_flag(answer, "truncated") ? "true" : "false");
}

void ww_views_print(const json_t *views, ww_buf *out)
{
    const json_t *view, *column;
    size_t v, c;

    json_array_foreach (views, v, view) {
        ww_table table = {0};

        ww_buf_printf(out, "%s%s: %s\n\n", v ? "\n" : "", ww_json_member(view, "name"),
                      ww_json_member(view, "description"));
        ww_table_column(&table, "  column", WW_ALIGN_LEFT);
        ww_table_column(&table, "holds", WW_ALIGN_LEFT);
        json_array_foreach (json_object_get(view, "columns"), c, column) {
            const char *description = ww_json_member(column, "description");

            ww_table_cell(&table, "  %s", ww_json_member(column, "name"));
            ww_table_cell(&table, "%s", description ? description : "");
        }
        ww_table_print(&table, out);
        ww_table_free(&table);
    }
}
