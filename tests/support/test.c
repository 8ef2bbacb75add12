#include "tests/support/test.h"

#include <stdlib.h>
#include <string.h>

void fail_with(const ww_err *err, const char *file, int line)
{
    print_error("ERROR: %s\n", err->message);
    _fail(file, line);
    abort(); /* not reached: cmocka jumps out of the test */
}

void assert_contains(const char *text, const char *part)
{
    if (!text || !strstr(text, part))
        fail_msg("'%s' is not in:\n%s", part, text ? text : "(null)");
}
