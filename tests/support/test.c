#include "tests/support/test.h"

#include <string.h>

void assert_ok(int rc, const ww_err *err)
{
    if (rc)
        fail_msg("%s", err->message);
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in:\n%s", part, text ? text : "(null)");
}
