#include "server/commands/command.h"

#include <stdlib.h>

#include "core/utf8.h"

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
