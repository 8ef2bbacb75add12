/* Aligned tables for a terminal or a log. */
#ifndef WW_CORE_BASE_TABLE_H
#define WW_CORE_BASE_TABLE_H

#include "core/base/text.h"

typedef enum {
    WW_ALIGN_LEFT,
    WW_ALIGN_RIGHT,
} ww_alignment;

/* Add every column, then the cells, row by row. A zeroed table is empty. */
typedef struct {
    struct {
        ww_alignment *at;
        size_t count;
    } columns;
    ww_strings cells; /* the headings are the first row */
    bool keeps_empty_columns;
} ww_table;

void ww_table_column(ww_table *table, const char *heading, ww_alignment alignment);

/* Control characters become spaces, so that a name cannot break a row or steer the terminal. */
void ww_table_cell(ww_table *table, const char *format, ...) WW_PRINTF(2);
void ww_table_duration(ww_table *table, double ns);

/* A column that is empty in every row is left out, unless the table keeps those. */
bool ww_table_shows(const ww_table *table, size_t column);

void ww_table_print(const ww_table *table, ww_buf *out);
void ww_table_free(ww_table *table);

#endif
