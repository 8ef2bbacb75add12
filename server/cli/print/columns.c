#include "server/cli/print/columns.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "server/judge/reports/words.h"

enum {
    SHORT_ID = 8,
    LONGEST_TEXT = 400, /* bytes; a crash can leave pages of message */
};

char *ww_finish_line(ww_buf *text)
{
    ww_buf_shorten(text, LONGEST_TEXT);
    char *line = ww_utf8_printable(ww_buf_text(text));
    ww_buf_free(text);
    return line;
}

void ww_add_columns(ww_table *table, const char *headings)
{
    ww_strings list = {0};

    ww_split(headings, ',', &list);
    for (size_t i = 0; i < list.count; i++) {
        bool numeric = *list.at[i] == '>';

        ww_table_column(table, list.at[i] + numeric, numeric ? WW_ALIGN_RIGHT : WW_ALIGN_LEFT);
    }
    ww_strings_free(&list);
}

static void word_id(const json_t *change, ww_buf *out)
{
    ww_buf_printf(out, "%.*s", SHORT_ID, ww_json_member(change, "id"));
}

static void word_before(const json_t *entry, ww_buf *out)
{
    ww_word_quantity(entry, "before", out);
}

static void word_after(const json_t *entry, ww_buf *out)
{
    ww_word_quantity(entry, "after", out);
}

static void word_margin(const json_t *entry, ww_buf *out)
{
    if (json_is_number(json_object_get(entry, "margin")))
        ww_buf_printf(out, "±%.1f%%", 100 * ww_json_real(entry, "margin"));
}

static void word_standing(const json_t *change, ww_buf *out)
{
    const char *fixed = ww_json_member(change, "fixed_commit");

    ww_buf_puts(out, ww_json_member(change, "confidence"));
    if (!ww_json_is(change, "state", "open"))
        ww_buf_printf(out, ", %s", ww_json_member(change, "state"));
    if (fixed) {
        ww_buf_puts(out, ww_json_is(change, "state", "lapsed") ? " at " : " by ");
        ww_word_hash(fixed, out);
    }
    if (ww_is_peer_or_ceiling(change))
        ww_buf_printf(out, ", a %s", ww_json_member(change, "role"));
    if (ww_json_flag(change, "flaky"))
        ww_buf_puts(out, ", flaky");
}

static void word_triaged_by(const json_t *change, ww_buf *out)
{
    if (ww_json_member(change, "triaged_by"))
        ww_buf_puts(out, ww_json_member(change, "triaged_by"));
}

/* The kinds of table, as bits. */
enum {
    OF_CHANGES = 1,
    OF_OUTPACED = 2, /* its two times are of two policies in one run, not of before and after */
    OF_SERIES = 4,
    OF_ALL = OF_CHANGES | OF_OUTPACED | OF_SERIES,
};

typedef struct {
    const char *heading; /* and the key of its text, unless there is a function */
    int tables;
    ww_word_function *word;
    ww_alignment alignment;
    bool may_be_note; /* it is said once above the table if all rows agree */
} column;

static const column columns[] = {
    {"id", OF_CHANGES | OF_OUTPACED, word_id},
    {"change", OF_CHANGES | OF_SERIES, ww_word_size, WW_ALIGN_RIGHT},
    {"margin", OF_CHANGES | OF_SERIES, word_margin, WW_ALIGN_RIGHT},
    {"before", OF_CHANGES | OF_SERIES, word_before, WW_ALIGN_RIGHT},
    {"after", OF_CHANGES | OF_SERIES, word_after, WW_ALIGN_RIGHT},
    {"behind", OF_OUTPACED, ww_word_size, WW_ALIGN_RIGHT},
    {"default", OF_OUTPACED, word_after, WW_ALIGN_RIGHT},
    {"better", OF_OUTPACED, word_before, WW_ALIGN_RIGHT},
    {"metric", OF_ALL, ww_word_metric},
    {"benchmark", OF_ALL},
    {"axes", OF_ALL, ww_word_axes},
    {"policy", OF_CHANGES | OF_SERIES},
    {"device", OF_ALL, .may_be_note = true},
    {"standing", OF_CHANGES | OF_OUTPACED, word_standing},
    {"detail", OF_CHANGES | OF_OUTPACED, ww_word_detail, .may_be_note = true},
    {"note", OF_CHANGES | OF_OUTPACED, .may_be_note = true},
    {"link", OF_CHANGES | OF_OUTPACED, .may_be_note = true},
    {"by", OF_CHANGES | OF_OUTPACED, word_triaged_by, .may_be_note = true},
    {"reason", OF_SERIES, .may_be_note = true},
};

static char *cell_text(const column *of, const json_t *entry)
{
    ww_buf text = {0};

    if (of->word)
        of->word(entry, &text);
    else if (ww_json_member(entry, of->heading))
        ww_buf_puts(&text, ww_json_member(entry, of->heading));
    return ww_finish_line(&text);
}

/* Makes a note of a column that is the same in every row. */
static bool becomes_note(const column *of, const ww_entries *rows, ww_section *section)
{
    char *first = cell_text(of, rows->at[0]);
    bool same = of->may_be_note;

    for (size_t row = 1; row < rows->count && same; row++) {
        char *text = cell_text(of, rows->at[row]);

        same = !strcmp(text, first);
        free(text);
    }
    if (same && *first)
        *WW_PUSH(&section->notes) = ww_format("%s: %s", of->heading, first);
    free(first);
    return same;
}

static void fill_section(ww_section *section, int table, const ww_entries *rows)
{
    const column *shown[WW_COUNT(columns)];
    size_t count = 0;

    for (const column *next = columns; next < columns + WW_COUNT(columns); next++) {
        if ((next->tables & table) && !becomes_note(next, rows, section)) {
            ww_table_column(&section->table, next->heading, next->alignment);
            shown[count++] = next;
        }
    }
    for (size_t row = 0; row < rows->count; row++)
        for (size_t i = 0; i < count; i++)
            *WW_PUSH(&section->table.cells) = cell_text(shown[i], rows->at[row]);
}

void ww_tabulate_changes(ww_section *section, const ww_entries *changes)
{
    bool outpaced = ww_json_is(changes->at[0], "kind", "outpaced");

    fill_section(section, outpaced ? OF_OUTPACED : OF_CHANGES, changes);
}

void ww_tabulate_series(ww_section *section, const ww_entries *series)
{
    fill_section(section, OF_SERIES, series);
}
