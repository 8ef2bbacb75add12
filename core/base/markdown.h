/* Users' text in Markdown. */
#ifndef WW_CORE_BASE_MARKDOWN_H
#define WW_CORE_BASE_MARKDOWN_H

#include "core/base/table.h"

/* Appends one line of text so that it shows literally, also in a table's cell. */
void ww_markdown_text(const char *text, ww_buf *out);

/* As ww_table_print. */
void ww_table_print_markdown(const ww_table *table, ww_buf *out);

#endif
