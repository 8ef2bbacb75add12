#include <warpwatch/error.h>

#include <stdarg.h>
#include <stdio.h>
#include <string.h>

void ww_err_set(ww_err *err, ww_err_kind kind, const char *format, ...)
{
    char message[sizeof err->message]; /* the arguments may point into err->message */
    va_list args;

    va_start(args, format);
    vsnprintf(message, sizeof message, format, args);
    va_end(args);
    memcpy(err->message, message, strlen(message) + 1);
    err->kind = kind;
}

void ww_err_prefix(ww_err *err, const char *format, ...)
{
    char context[sizeof err->message / 2]; /* a long path must not push the cause out */
    va_list args;

    va_start(args, format);
    vsnprintf(context, sizeof context, format, args);
    va_end(args);
    ww_err_set(err, err->kind, "%s: %s", context, err->message);
}
