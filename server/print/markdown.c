#include <ctype.h>
#include <string.h>

#include "server/print/layout.h"
#include "server/print/print.h"

enum {
    ROOM_FOR_LAST_LINE = 100
};

static void add_escaped(const char *text, ww_buf *out)
{
    for (const char *c = text; *c; c++) {
        /* An underscore within a word is no markup, and names are full of them. */
        bool within_word =
            c > text && isalnum((unsigned char)c[-1]) && isalnum((unsigned char)c[1]);

        if (strchr("\\`*[]<>|~&#$", *c) || (*c == '_' && !within_word))
            ww_buf_puts(out, "\\");
        ww_buf_add(out, c, 1);
        /* No escape stops a mention from notifying someone; a space without width does. */
        if (*c == '@')
            ww_buf_puts(out, "&#8203;");
    }
}

static void add_line(const char *before, const char *text, const char *after, ww_buf *out)
{
    ww_buf_puts(out, before);
    add_escaped(text, out);
    ww_buf_puts(out, after);
}

static size_t row_count(const ww_table *table)
{
    return table->cells.count / table->columns.count - 1;
}

static bool has_text(const ww_table *table, size_t column)
{
    for (size_t row = 1; row <= row_count(table); row++)
        if (*table->cells.at[row * table->columns.count + column])
            return true;
    return false;
}

/* Row 0 holds the headings. */
static void add_row(const ww_table *table, size_t row, ww_buf *out)
{
    for (size_t column = 0; column < table->columns.count; column++)
        if (has_text(table, column))
            add_line("| ", table->cells.at[row * table->columns.count + column], " ", out);
    ww_buf_puts(out, "|\n");
}

static void add_head(const ww_section *section, ww_buf *out)
{
    const ww_table *table = &section->table;

    add_line("\n### ", section->title, "\n\n", out);
    for (size_t i = 0; i < section->notes.count; i++)
        add_line("- ", section->notes.at[i], i + 1 < section->notes.count ? "\n" : "\n\n", out);
    add_row(table, 0, out);
    for (size_t column = 0; column < table->columns.count; column++)
        if (has_text(table, column))
            ww_buf_puts(out, table->columns.at[column] == WW_ALIGN_RIGHT ? "| --: " : "| --- ");
    ww_buf_puts(out, "|\n");
}

/* Adds rows while `out` stays within `limit`, and returns how many fit. */
static size_t add_section(const ww_section *section, size_t limit, ww_buf *out)
{
    size_t added = 0;

    for (bool fits = true; fits && added < row_count(&section->table); added += fits) {
        ww_buf piece = {0};

        if (!added)
            add_head(section, &piece);
        add_row(&section->table, added + 1, &piece);
        fits = out->size + piece.size <= limit;
        if (fits)
            ww_buf_add(out, piece.data, piece.size);
        ww_buf_free(&piece);
    }
    return added;
}

void ww_print_markdown(const json_t *report, bool complete, ww_buf *out)
{
    size_t limit = out->size + WW_MARKDOWN_LIMIT - ROOM_FOR_LAST_LINE, left_out = 0;
    ww_layout layout = ww_lay_out(report, complete);

    add_line("**", layout.outcome, "**\n", out);
    if (layout.subject)
        add_line("\n", layout.subject, "\n", out);
    for (size_t i = 0; i < layout.sections.count; i++) {
        const ww_section *section = &layout.sections.at[i];

        left_out += row_count(&section->table) - (left_out ? 0 : add_section(section, limit, out));
    }
    if (left_out)
        ww_buf_printf(out, "\n%zu more row%s left out to fit a comment; `--json` has all.\n",
                      left_out, left_out == 1 ? " is" : "s are");
    ww_layout_free(&layout);
}
