/* CSV that is safe to open in a spreadsheet. Each cell is appended with a comma after it. */
#ifndef WW_CORE_CSV_H
#define WW_CORE_CSV_H

#include "core/buf.h"

/* Text that a spreadsheet would run as a formula gets an apostrophe in front. NULL is empty. */
void ww_csv_text(const char *text, ww_buf *out);

/* Empty unless finite. */
void ww_csv_number(double value, ww_buf *out);

/* Turns the last cell's comma into the end of the line. */
void ww_csv_end_row(ww_buf *out);

#endif
