/* CSV to and from spreadsheets. What is written is safe to open in one; each cell is appended with
 * a comma after it. */
#ifndef WW_CORE_BASE_CSV_H
#define WW_CORE_BASE_CSV_H

#include "core/base/text.h"

/* Text that a spreadsheet would run as a formula gets an apostrophe in front. NULL is empty. */
void ww_csv_text(const char *text, ww_buf *out);

/* Empty unless finite. */
void ww_csv_number(double value, ww_buf *out);

/* Turns the last cell's comma into the end of the line. */
void ww_csv_end_row(ww_buf *out);

typedef struct {
    ww_strings cells; /* without the white space around them */
    size_t line;      /* where the row begins, from 1 */
} ww_csv_row;

typedef struct {
    ww_csv_row *at;
    size_t count;
} ww_csv_rows;

/* Appends the rows that hold any text and do not begin with #. The caller frees them either way. */
int ww_csv_parse(const char *text, char separator, ww_csv_rows *rows, ww_err *err);
void ww_csv_rows_free(ww_csv_rows *rows);

#endif
