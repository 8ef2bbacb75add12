#include <string.h>

#include "core/base/markdown.h"
#include "server/cli/print/layout.h"
#include "server/cli/print/print.h"

enum {
    LAST_LINE_BYTES = 100
};

static void add_line(const char *before, const char *text, const char *after, ww_buf *out)
{
    ww_buf_puts(out, before);
    ww_markdown_text(text, out);
    ww_buf_puts(out, after);
}

/* An indented block shows any text literally, and no line of it can end the block. */
static void add_advice(const ww_advice *advice, ww_buf *out)
{
    add_line("\n", advice->title, "\n\n", out);
    for (size_t i = 0; i < advice->lines.count; i++)
        ww_buf_printf(out, "    %s\n", advice->lines.at[i]);
}

static size_t row_count(const ww_table *table)
{
    return table->cells.count / table->columns.count - 1;
}

static const char *next_line(const char *line)
{
    return strchr(line, '\n') + 1;
}

/* Adds rows while `out` stays within `limit`, and returns how many fit. */
static size_t add_section(const ww_section *section, size_t limit, ww_buf *out)
{
    size_t rows = 0;
    ww_buf text = {0};

    add_line("\n### ", section->title, "\n\n", &text);
    for (size_t i = 0; i < section->notes.count; i++)
        add_line("- ", section->notes.at[i], i + 1 < section->notes.count ? "\n" : "\n\n", &text);
    size_t table_start = text.size;
    ww_table_print_markdown(&section->table, &text);
    const char *end = next_line(next_line(text.data + table_start));
    for (; *end && out->size + (size_t)(next_line(end) - text.data) <= limit; rows++)
        end = next_line(end);
    if (rows)
        ww_buf_add(out, text.data, (size_t)(end - text.data));
    ww_buf_free(&text);
    return rows;
}

void ww_print_markdown(const json_t *report, bool complete, ww_buf *out)
{
    size_t limit = out->size + WW_MARKDOWN_LIMIT - LAST_LINE_BYTES, left_out = 0;
    ww_layout layout = ww_lay_out(report, complete);

    add_line("**", layout.outcome, "**\n", out);
    if (layout.subject)
        add_line("\n", layout.subject, "\n", out);
    for (size_t i = 0; i < layout.remarks.count; i++)
        add_line("\n", layout.remarks.at[i], "\n", out);
    for (size_t i = 0; i < layout.advice.count; i++)
        add_advice(&layout.advice.at[i], out);
    for (size_t i = 0; i < layout.sections.count; i++) {
        const ww_section *section = &layout.sections.at[i];

        left_out += row_count(&section->table) - (left_out ? 0 : add_section(section, limit, out));
    }
    if (left_out)
        ww_buf_printf(out, "\n%zu more row%s left out to fit a comment; `--json` has all.\n",
                      left_out, left_out == 1 ? " is" : "s are");
    ww_layout_free(&layout);
}
