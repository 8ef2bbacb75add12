#include "core/base/base64.h"

#include <string.h>

static const char digits[] = "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

void ww_base64_encode(const void *bytes, size_t size, ww_buf *text)
{
    const unsigned char *in = bytes;

    for (size_t i = 0; i < size; i += 3) {
        size_t left = size - i;
        unsigned group = in[i] << 16 | (left > 1 ? in[i + 1] << 8 : 0) | (left > 2 ? in[i + 2] : 0);
        char out[] = "====";

        for (size_t d = 0; d < 4 && d <= left; d++)
            out[d] = digits[group >> (18 - 6 * d) & 63];
        ww_buf_add(text, out, 4);
    }
}

bool ww_base64_decode(const char *text, ww_buf *bytes)
{
    size_t length = strspn(text, digits), padding = strspn(text + length, "=");
    unsigned bits = 0;

    if (text[length + padding] || padding > 2 || (length + padding) % 4)
        return false;
    for (size_t i = 0; bytes && i < length; i++) {
        bits = bits << 6 | (unsigned)(strchr(digits, text[i]) - digits);
        if (i % 4)
            ww_buf_add(bytes, &(unsigned char){bits >> (6 - i % 4 * 2) & 255}, 1);
    }
    return true;
}
