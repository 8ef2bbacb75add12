#include "tests/bench/harness_runs.h"

#include <stdlib.h>

#include "core/base/file.h"
#include "core/db/db.h"

const char *recorded(const char *sql)
{
    return query(WW_DEFAULT_DB, sql);
}

const char *outcome_of(const char *policy)
{
    char *sql = ww_format(
        "SELECT status || coalesce(': ' || message, '') FROM results WHERE policy = '%s'", policy);
    const char *outcome = recorded(sql);

    free(sql);
    return outcome;
}

const char *contents_of(const char *path)
{
    static ww_buf text;
    ww_err err;

    ww_buf_free(&text);
    assert_ok(ww_file_read(path, 1 << 24, &text, &err), &err);
    return ww_buf_text(&text);
}
