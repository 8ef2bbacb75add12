#include "core/base/utf8.h"

#include <errno.h>
#include <iconv.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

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

static bool begins_with(const char *bytes, size_t size, const char *mark)
{
    return size >= strlen(mark) && !memcmp(bytes, mark, strlen(mark));
}

static bool is_utf16(const char *bytes, size_t size)
{
    return begins_with(bytes, size, "\xff\xfe") || begins_with(bytes, size, "\xfe\xff");
}

bool ww_has_byte_order_mark(const char *bytes, size_t size)
{
    return is_utf16(bytes, size) || begins_with(bytes, size, "\xef\xbb\xbf");
}

static int convert_utf16(ww_buf *file, ww_err *err)
{
    iconv_t converter = iconv_open("UTF-8", "UTF-16");

    if (converter == (iconv_t)-1)
        return WW_FAIL(err, "cannot convert from UTF-16: %s", strerror(errno));
    size_t unread = file->size, capacity = 2 * file->size;
    char *text = ww_alloc(capacity, 1), *in = file->data, *end = text;
    int rc = 0;
    if (iconv(converter, &in, &unread, &end, &capacity) == (size_t)-1)
        rc = WW_FAIL(err, "byte %zu: invalid UTF-16", file->size - unread);
    file->size = 0;
    ww_buf_add(file, text, (size_t)(end - text));
    iconv_close(converter);
    free(text);
    return rc;
}

int ww_convert_to_utf8(ww_buf *file, ww_err *err)
{
    if (is_utf16(file->data, file->size))
        return convert_utf16(file, err);
    if (ww_has_byte_order_mark(file->data, file->size)) {
        file->size -= 3;
        memmove(file->data, file->data + 3, file->size + 1);
    }
    return 0;
}
