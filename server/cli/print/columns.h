/* The columns of a report's tables of changes and of series. */
#ifndef WW_SERVER_CLI_PRINT_COLUMNS_H
#define WW_SERVER_CLI_PRINT_COLUMNS_H

#include "server/cli/print/groups.h"
#include "server/cli/print/layout.h"

/* Takes the buffer's text, and returns it as one printable line of bounded length. */
char *ww_finish_line(ww_buf *text);

/* Adds a column for each heading of a list such as ">change,benchmark". A heading that begins with
 * ">" is that of a column of numbers. */
void ww_add_columns(ww_table *table, const char *headings);

/* Each fills the section's table with a row for each entry, of which there must be at least one.
 * Some columns become a note if they are the same in every row. */
void ww_tabulate_changes(ww_section *section, const ww_entries *changes);
void ww_tabulate_series(ww_section *section, const ww_entries *series);

#endif
