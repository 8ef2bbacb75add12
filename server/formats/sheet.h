/* A table of results in CSV, as programs write it and as spreadsheets save it again: with commas,
 * semicolons or tabs, a title above the header, and numbers such as 1,234.5 or 1.234,5. */
#ifndef WW_SERVER_FORMATS_SHEET_H
#define WW_SERVER_FORMATS_SHEET_H

#include "core/base/csv.h"
#include "server/formats/dates.h"
#include "server/formats/importer.h"

enum {
    WW_NO_COLUMN = -1
};

struct ww_sheet {
    ww_result_file *file;
    ww_csv_rows rows;         /* the first is the header */
    const ww_strings *header; /* its cells */
    const ww_strings *row;    /* the cells of the row at hand */
    char separator;
    char decimal_mark;  /* of the whole table; 0 if no number shows it */
    char *column_marks; /* that of each column's values */
};

/* Looks for the header among the first lines from `start` on, which lies within `text`. Returns
 * WW_OTHER_FORMAT if there is none. */
int ww_sheet_read(const ww_importer *format, const char *text, const char *start,
                  ww_result_file *file, ww_err *err);

/* Makes each row the one at hand, and puts its line before an error. It passes over notes, which
 * fill only the first cell, and repetitions of the header. */
int ww_sheet_each(ww_sheet *sheet, int (*visit)(ww_sheet *sheet, void *context, ww_err *err),
                  void *context, ww_err *err);

/* `names` are alternatives such as "commit|sha", in any case. The first that a column has wins. */
int ww_find_column(const ww_strings *header, const char *names);

/* Whether it has a column for each of the names, which are separated by commas. */
bool ww_has_columns(const ww_strings *header, const char *names);

/* NULL if the cell is empty, or there is none. */
const char *ww_cell_of(const ww_strings *cells, int column);

/* Likewise for the row at hand. */
const char *ww_sheet_cell(const ww_sheet *sheet, int column);
const char *ww_sheet_text(const ww_sheet *sheet, const char *names);

/* NAN for a cell that is empty, or says that there is no value. */
int ww_sheet_number(const ww_sheet *sheet, int column, double *value, ww_err *err);

/* A cell as an axis value, in which 1024.000, 1,024 and 1024 are the same. NULL if it is empty. */
json_t *ww_sheet_axis(const ww_sheet *sheet, int column);

/* What the dates in a column show about their order. */
ww_date_order ww_sheet_date_order(const ww_sheet *sheet, int column);

/* Splits a heading such as "Triton (GB/s)" or "time [ms]". `unit` becomes NULL if it has none. The
 * caller frees both. */
char *ww_split_heading(const char *heading, char **unit);

#endif
