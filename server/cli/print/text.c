#include "server/cli/print/layout.h"
#include "server/cli/print/print.h"

void ww_print_text(const json_t *report, bool complete, ww_buf *out)
{
    ww_layout layout = ww_lay_out(report, complete);

    if (layout.subject)
        ww_buf_printf(out, "%s\n%s", layout.subject, layout.sections.count ? "\n" : "");
    for (size_t i = 0; i < layout.sections.count; i++) {
        const ww_section *section = &layout.sections.at[i];

        ww_buf_printf(out, "%s\n", section->title);
        for (size_t note = 0; note < section->notes.count; note++)
            ww_buf_printf(out, "  %s\n", section->notes.at[note]);
        ww_table_print(&section->table, out);
        ww_buf_puts(out, "\n");
    }
    for (size_t i = 0; i < layout.remarks.count; i++)
        ww_buf_printf(out, "%s\n", layout.remarks.at[i]);
    for (size_t i = 0; i < layout.advice.count; i++) {
        const ww_advice *advice = &layout.advice.at[i];

        ww_buf_printf(out, "%s\n", advice->title);
        for (size_t line = 0; line < advice->lines.count; line++)
            ww_buf_printf(out, "    %s\n", advice->lines.at[line]);
    }
    /* Last, where a CI's log ends. */
    ww_buf_printf(out, "%s\n", layout.outcome);
    ww_layout_free(&layout);
}
