/* Bytes as text, in the standard alphabet of RFC 4648. */
#ifndef WW_CORE_BASE_BASE64_H
#define WW_CORE_BASE_BASE64_H

#include <stdbool.h>

#include "core/base/buf.h"

void ww_base64_encode(const void *bytes, size_t size, ww_buf *text);

/* False if the text is not base64. With NULL for `bytes` it only checks. */
bool ww_base64_decode(const char *text, ww_buf *bytes);

#endif
