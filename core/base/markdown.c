#include "core/base/markdown.h"

#include <ctype.h>
#include <string.h>

/* An underscore inside a word, as in most names here, is not emphasis. */
static bool is_markup(const char *text, const char *at)
{
    if (*at == '_')
        return at == text || !isalnum((unsigned char)at[-1]) || !isalnum((unsigned char)at[1]);
    return strchr("\\`*[]<>|~&$#", *at);
}

void ww_markdown_text(const char *text, ww_buf *out)
{
    for (const char *at = text; *at; at++) {
        if (is_markup(text, at))
            ww_buf_puts(out, "\\");
        ww_buf_add(out, at, 1);
        /* No escape stops a mention from notifying someone; a space without width does. */
        if (*at == '@')
            ww_buf_puts(out, "&#8203;");
    }
}

static void print_row(const ww_table *table, size_t first, ww_buf *out)
{
    for (size_t column = 0; column < table->columns.count; column++) {
        if (ww_table_shows(table, column)) {
            ww_buf_puts(out, "| ");
            ww_markdown_text(table->cells.at[first + column], out);
            ww_buf_puts(out, " ");
        }
    }
    ww_buf_puts(out, "|\n");
}

void ww_table_print_markdown(const ww_table *table, ww_buf *out)
{
    size_t columns = table->columns.count;

    if (table->cells.count <= columns)
        return;
    print_row(table, 0, out);
    for (size_t column = 0; column < columns; column++)
        if (ww_table_shows(table, column))
            ww_buf_puts(out, table->columns.at[column] == WW_ALIGN_RIGHT ? "| ---: " : "| --- ");
    ww_buf_puts(out, "|\n");
    for (size_t first = columns; first + columns <= table->cells.count; first += columns)
        print_row(table, first, out);
}
