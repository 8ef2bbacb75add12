/* A query's answer, {columns, rows, truncated}, and the views that it may ask, as text. */
#ifndef WW_SERVER_CLI_PRINT_QUERY_H
#define WW_SERVER_CLI_PRINT_QUERY_H

#include "core/base/json.h"

/* Fractions are rounded to ten digits. It prints nothing without rows. */
void ww_answer_print_table(const json_t *answer, ww_buf *out);

/* These two keep every digit. */
void ww_answer_print_csv(const json_t *answer, ww_buf *out);
void ww_answer_print_json(const json_t *answer, ww_buf *out);

/* What ww_db_describe_views gives. */
void ww_views_print(const json_t *views, ww_buf *out);

#endif
