#include "server/cli/commands/command.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/utf8.h"

void ww_say(const char *format, ...)
{
    ww_buf message = {0};
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&message, format, args);
    va_end(args);
    char *line = ww_utf8_printable(ww_buf_text(&message));
    fprintf(stderr, "warpwatch: %s\n", line);
    free(line);
    ww_buf_free(&message);
}

ww_db *ww_open_local(const char *path, ww_db_mode mode, ww_err *err)
{
    if (ww_getenv("WARPWATCH_URL") && !strcmp(path, WW_DEFAULT_DB))
        ww_say("this command works on the file '%s', not on the server in $WARPWATCH_URL", path);
    return ww_db_open(path, mode, err);
}

int ww_split_arguments(int argc, char **argv, ww_strings *arguments)
{
    int own = 0;

    while (own < argc && strcmp(argv[own], "--"))
        own++;
    for (int i = own + 1; i < argc; i++)
        ww_strings_add(arguments, argv[i]);
    return own;
}
