/* Run documents for tests. Their JSON has ' for ", which keeps it legible in C. */
#ifndef WW_TESTS_SUPPORT_DOCUMENTS_H
#define WW_TESTS_SUPPORT_DOCUMENTS_H

#include "core/run/run.h"

/* A document with these members in its commit, and these results. */
#define DOCUMENT(commit, results)                                                                  \
    "{'format': 'warpwatch-run/1', 'started_at': '2026-03-01T02:00:00Z',"                          \
    " 'device': {'name': 'H100'}, 'commit': {" commit "}, 'results': [" results "]}"

#define A_RESULT "{'benchmark': 'copy', 'samples_ns': [100]}"

json_t *json_from(const char *text);
ww_runs runs_from(const char *text);
void write_json(const char *path, const char *text);

/* Compares values, whatever the order of their keys. */
void assert_json(const json_t *actual, const char *expected);

#endif
