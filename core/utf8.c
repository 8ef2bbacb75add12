#include "core/utf8.h"

#include <stdint.h>

#include "core/buf.h"

/* Returns the length of the character that starts `text`, or 0 if it is invalid. */
static size_t decode(const char *text, uint32_t *code)
{
    static const uint32_t smallest[] = {0, 0, 0x80, 0x800, 0x10000};
    unsigned char first = (unsigned char)*text;
    size_t length = first >= 0xf0 ? 4 : first >= 0xe0 ? 3 : 2;

    *code = first;
    if (first < 0x80)
        return 1;
    if (first < 0xc0 || first > 0xf4)
        return 0;
    *code &= 0x7fu >> length;
    for (size_t i = 1; i < length; i++) {
        if ((text[i] & 0xc0) != 0x80)
            return 0;
        *code = *code << 6 | (text[i] & 0x3f);
    }
    bool surrogate = *code >= 0xd800 && *code <= 0xdfff;
    return *code < smallest[length] || *code > 0x10ffff || surrogate ? 0 : length;
}

bool ww_utf8_valid(const char *text)
{
    uint32_t code;

    for (size_t length; *text; text += length) {
        length = decode(text, &code);
        if (!length)
            return false;
    }
    return true;
}

static char *clean_copy(const char *text, bool keep_controls)
{
    ww_buf copy = {0};

    while (*text) {
        uint32_t code;
        size_t length = decode(text, &code);

        if (!length)
            ww_buf_puts(&copy, "\uFFFD");
        else if (!keep_controls && (code < 0x20 || (code >= 0x7f && code < 0xa0)))
            ww_buf_puts(&copy, " ");
        else
            ww_buf_add(&copy, text, length);
        text += length ? length : 1;
    }
    return ww_buf_take(&copy);
}

char *ww_utf8_repair(const char *text)
{
    return clean_copy(text, true);
}

char *ww_utf8_printable(const char *text)
{
    return clean_copy(text, false);
}
