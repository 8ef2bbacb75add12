/* One growable buffer, for text and for bytes. A zeroed ww_buf is empty. Once anything has been
 * added, data[size] is NUL, so text in it is a C string. */
#ifndef WW_CORE_BASE_BUF_H
#define WW_CORE_BASE_BUF_H

#include <stdarg.h>
#include <stddef.h>

#include <warpwatch/error.h>

typedef struct {
    char *data;
    size_t size;
    size_t capacity;
} ww_buf;

void ww_buf_add(ww_buf *buf, const void *bytes, size_t size);
void ww_buf_puts(ww_buf *buf, const char *text);
void ww_buf_printf(ww_buf *buf, const char *format, ...) WW_PRINTF(2);
void ww_buf_vprintf(ww_buf *buf, const char *format, va_list args)
    __attribute__((format(printf, 2, 0)));

/* The contents, or "" while there are none. */
const char *ww_buf_text(const ww_buf *buf) __attribute__((returns_nonnull));

/* Hands the contents to the caller to free, and leaves the buffer empty. */
char *ww_buf_take(ww_buf *buf) __attribute__((returns_nonnull));
void ww_buf_free(ww_buf *buf);

/* A new string, for the caller to free. */
char *ww_format(const char *format, ...) WW_PRINTF(1) __attribute__((returns_nonnull));

#endif
