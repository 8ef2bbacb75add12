#include "tests/support/fixtures.h"

#include <string.h>

#include "core/base/file.h"

void copy_fixtures(void)
{
    RUN(0, "sh", "-c", "cp -R \"$WW_SOURCE\"/tests/fixtures/* . && chmod -R u+w .");
}

#define RESPELL_CHANGE(from, to)                                                                   \
    "PRAGMA writable_schema = ON; UPDATE sqlite_schema SET sql = replace(sql, '" from "', '" to    \
    "') WHERE name = 'change'"

/* SQLite 3.37 refuses whole numbers in that version's table `change` while it is STRICT. */
void write_first_version(const char *path)
{
    query(path, RUN(0, "sh", "-c", "cat \"$WW_SOURCE/tests/core/schema-1.sql\"")->out.data);
    query(path, RESPELL_CHANGE(" STRICT", " /**/"));
    query(path, RUN(0, "sh", "-c", "cat \"$WW_SOURCE/tests/core/rows-1.sql\"")->out.data);
    query(path, RESPELL_CHANGE(" /**/", " STRICT"));
}

ww_buf read_file(const char *path)
{
    ww_buf text = {0};
    ww_err err;

    assert_ok(ww_file_read(path, 1 << 30, &text, &err), &err);
    return text;
}

void edit_file(const char *from, const char *to, const char *old, const char *new)
{
    ww_buf text = read_file(from), edited = {0};
    const char *rest = text.data;

    assert_contains(rest, old);
    for (const char *found; (found = strstr(rest, old)); rest = found + strlen(old))
        ww_buf_printf(&edited, "%.*s%s", (int)(found - rest), rest, new);
    ww_buf_puts(&edited, rest);
    write_file(to, edited.data);
    ww_buf_free(&edited);
    ww_buf_free(&text);
}
