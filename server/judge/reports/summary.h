/* How a project's speed differs between two revisions (docs/reference/commands.md#summary). */
#ifndef WW_SERVER_JUDGE_REPORTS_SUMMARY_H
#define WW_SERVER_JUDGE_REPORTS_SUMMARY_H

#include "server/judge/reports/report.h"

/* A revision that the database may not know. */
typedef struct {
    ww_revision revision;
    const char *ancestors; /* NULL, or prefixes of its first parents, nearest first, with commas */
} ww_summary_end;

/* {from, to, benchmarks, largest_changes, added, removed}; NULL on failure. */
json_t *ww_summarize_range(ww_db *db, const ww_summary_end *from, const ww_summary_end *to,
                           ww_err *err);

#endif
