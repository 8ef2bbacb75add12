/* The forms of a report (server/judge/reports/report.h) or of a list {changes}. Users' text stays
 * text in each of them. `complete` is as for ww_lay_out. */
#ifndef WW_SERVER_CLI_PRINT_PRINT_H
#define WW_SERVER_CLI_PRINT_PRINT_H

#include "core/base/json.h"

enum {
    WW_MARKDOWN_LIMIT = 65000 /* bytes; a comment on GitHub holds 65,536 characters */
};

void ww_print_text(const json_t *report, bool complete, ww_buf *out);

/* Leaves out the mildest rows, and says how many, to stay within the limit. */
void ww_print_markdown(const json_t *report, bool complete, ww_buf *out);

/* One test case for each series. */
void ww_print_junit(const json_t *report, ww_buf *out);

/* The report of `tune`. */
void ww_print_tuning(const json_t *report, ww_buf *out);

/* As ww_db_list_runs, ww_db_list_flaky, ww_db_describe_settings and ww_db_list_renames give them.
 */
void ww_print_runs(const json_t *runs, ww_buf *out);
void ww_print_flaky(const json_t *flaky, ww_buf *out);
void ww_print_settings(const json_t *settings, ww_buf *out);
void ww_print_renames(const json_t *renames, ww_buf *out);

/* The array of ww_list_pull_requests, with verdicts. */
void ww_print_pull_requests(const json_t *pulls, ww_buf *out);

#endif
