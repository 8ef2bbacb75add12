/* Asking the warpwatch program about WW_DEFAULT_DB. What these return lasts until their next call.
 */
#ifndef WW_TESTS_SUPPORT_REPORTS_H
#define WW_TESTS_SUPPORT_REPORTS_H

#include "core/base/json.h"
#include "tests/support/documents.h"
#include "tests/support/nights.h"
#include "tests/support/sandbox.h"

/* What a command prints with --json; the test fails unless it exits with `status`. */
#define ASK(status, ...) parsed_output(RUN(status, "warpwatch", __VA_ARGS__, "--json"))
json_t *parsed_output(const ww_process *process);

/* The values under `keys`, such as "commit,state", of each entry of a list: "c3|open\nc7|fixed". */
const char *columns(const json_t *report, const char *list, const char *keys);

#define assert_changes(report, keys, expected)                                                     \
    assert_string_equal(columns(report, "changes", keys), expected)

/* A member of the first change. */
json_t *first_change(const json_t *report, const char *key);

#endif
