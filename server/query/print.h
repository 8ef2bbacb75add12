/* A query's answer, {columns, rows, truncated}, as text. */
#ifndef WW_SERVER_QUERY_PRINT_H
#define WW_SERVER_QUERY_PRINT_H

#include "core/json.h"

/* Fractions are rounded to ten digits. It prints nothing without rows. */
void ww_answer_print_table(const json_t *answer, ww_buf *out);

/* These two keep every digit. */
void ww_answer_print_csv(const json_t *answer, ww_buf *out);
void ww_answer_print_json(const json_t *answer, ww_buf *out);

#endif
