#include "core/base/buf.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

/* Returns the place for `more` bytes and their terminator. */
static char *reserve(ww_buf *buf, size_t more)
{
    size_t needed = buf->size + more + 1;

    if (!buf->data || needed > buf->capacity) {
        buf->capacity = WW_MAX(needed, 2 * buf->capacity);
        buf->data = ww_realloc(buf->data, buf->capacity, 1);
    }
    return buf->data + buf->size;
}

void ww_buf_add(ww_buf *buf, const void *bytes, size_t size)
{
    char *end = reserve(buf, size);

    if (size)
        memcpy(end, bytes, size);
    end[size] = '\0';
    buf->size += size;
}

void ww_buf_puts(ww_buf *buf, const char *text)
{
    ww_buf_add(buf, text, strlen(text));
}

void ww_buf_vprintf(ww_buf *buf, const char *format, va_list args)
{
    va_list measured;

    va_copy(measured, args);
    int length = vsnprintf(NULL, 0, format, measured);
    va_end(measured);
    if (length < 0)
        return;
    vsnprintf(reserve(buf, (size_t)length), (size_t)length + 1, format, args);
    buf->size += (size_t)length;
}

void ww_buf_printf(ww_buf *buf, const char *format, ...)
{
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(buf, format, args);
    va_end(args);
}

const char *ww_buf_text(const ww_buf *buf)
{
    return buf->data ? buf->data : "";
}

char *ww_buf_take(ww_buf *buf)
{
    char *text = buf->data ? buf->data : ww_alloc(1, 1);

    *buf = (ww_buf){0};
    return text;
}

void ww_buf_free(ww_buf *buf)
{
    free(buf->data);
    *buf = (ww_buf){0};
}

char *ww_format(const char *format, ...)
{
    ww_buf text = {0};
    va_list args;

    va_start(args, format);
    ww_buf_vprintf(&text, format, args);
    va_end(args);
    return ww_buf_take(&text);
}
