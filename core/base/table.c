#include "core/base/table.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"

void ww_table_column(ww_table *table, const char *heading, ww_alignment alignment)
{
    *WW_PUSH(&table->columns) = alignment;
    ww_table_cell(table, "%s", heading);
}

void ww_table_cell(ww_table *table, const char *format, ...)
{
    ww_buf cell = {0};
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&cell, format, args);
    va_end(args);
    *WW_PUSH(&table->cells) = ww_utf8_printable(ww_buf_text(&cell));
    ww_buf_free(&cell);
}

void ww_table_duration(ww_table *table, double ns)
{
    ww_buf cell = {0};

    ww_buf_duration(&cell, ns);
    *WW_PUSH(&table->cells) = ww_buf_take(&cell);
}

/* Counts UTF-8 characters, not bytes. */
static int text_width(const char *text)
{
    int width = 0;

    for (; *text; text++)
        width += (*text & 0xc0) != 0x80;
    return width;
}

bool ww_table_shows(const ww_table *table, size_t column)
{
    for (size_t i = column + table->columns.count; i < table->cells.count;
         i += table->columns.count)
        if (*table->cells.at[i])
            return true;
    return table->keeps_empty_columns;
}

static int column_width(const ww_table *table, size_t column)
{
    int width = 0;

    for (size_t i = column; i < table->cells.count; i += table->columns.count)
        width = WW_MAX(width, text_width(table->cells.at[i]));
    return width;
}

static void print_row(const ww_table *table, char *const *cells, const int *widths, ww_buf *out)
{
    int owed = 0; /* spaces are written only before text, so that no line ends in them */

    for (size_t column = 0; column < table->columns.count; column++) {
        int padding = widths[column] - text_width(cells[column]);
        int before = table->columns.at[column] == WW_ALIGN_RIGHT ? padding : 0;

        if (!widths[column])
            continue;
        owed += before;
        if (*cells[column]) {
            ww_buf_printf(out, "%*s%s", owed, "", cells[column]);
            owed = 0;
        }
        owed += padding - before + 2;
    }
    ww_buf_puts(out, "\n");
}

void ww_table_print(const ww_table *table, ww_buf *out)
{
    size_t columns = table->columns.count;

    if (table->cells.count <= columns)
        return;
    int *widths = ww_alloc(columns, sizeof *widths);
    for (size_t column = 0; column < columns; column++)
        widths[column] = ww_table_shows(table, column) ? column_width(table, column) : 0;
    for (size_t first = 0; first + columns <= table->cells.count; first += columns)
        print_row(table, &table->cells.at[first], widths, out);
    free(widths);
}

void ww_table_free(ww_table *table)
{
    free(table->columns.at);
    ww_strings_free(&table->cells);
    *table = (ww_table){0};
}
