/* Text from outside, which may be invalid UTF-8 or hold control characters. */
#ifndef WW_CORE_BASE_UTF8_H
#define WW_CORE_BASE_UTF8_H

#include <stdbool.h>

#include "core/base/buf.h"

bool ww_utf8_valid(const char *text);

/* A copy with U+FFFD for each invalid byte, for the caller to free. */
char *ww_utf8_repair(const char *text) __attribute__((returns_nonnull));

/* As ww_utf8_repair, with a space for each control character, so that it cannot steer a terminal
 * or forge a line in a log. */
char *ww_utf8_printable(const char *text) __attribute__((returns_nonnull));

bool ww_has_byte_order_mark(const char *bytes, size_t size);

/* Turns a file that begins with a byte-order mark, as Windows saves them, into UTF-8 without one.
 * Leaves any other as it is. */
int ww_convert_to_utf8(ww_buf *file, ww_err *err);

#endif
