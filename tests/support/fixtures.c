#include "tests/support/fixtures.h"

#include <string.h>

#include "core/base/file.h"

void copy_fixtures(void)
{
    RUN(0, "sh", "-c", "cp -R \"$WW_SOURCE\"/tests/fixtures/* . && chmod -R u+w .");
}

void write_first_version(const char *path)
{
    query(path, RUN(0, "sh", "-c", "cd \"$WW_SOURCE/tests/core\" && cat schema-1.sql rows-1.sql")
                    ->out.data);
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
