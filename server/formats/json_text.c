#include "server/formats/json_text.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"
#include "server/formats/convert.h"

#define SPACE " \t\r\n"

/* Jansson refuses a whole file for one NaN. Returns whether there was any. */
static bool replace_non_finite(const char *text, ww_buf *out)
{
    const char *copied = text;
    bool in_string = false;

    for (const char *at = text; *at; at++) {
        if (*at == '"')
            in_string = !in_string;
        else if (in_string && *at == '\\' && at[1])
            at++;
        size_t length = in_string || at < copied ? 0 : ww_non_finite_length(at);
        if (length && at > text && !isalnum((unsigned char)at[-1])) {
            ww_buf_add(out, copied, (size_t)(at - copied));
            ww_buf_puts(out, "null");
            copied = at + length;
        }
    }
    if (copied != text)
        ww_buf_puts(out, copied);
    return copied != text;
}

/* If the text has both a NaN and a real mistake, the error names the mistake. */
json_t *ww_parse_result_json(const ww_buf *text, ww_err *err)
{
    json_t *document = ww_json_parse(text->data, text->size, err);
    ww_buf finite = {0};

    if (!document && replace_non_finite(text->data, &finite))
        document = ww_json_parse(finite.data, finite.size, err);
    ww_buf_free(&finite);
    return document;
}

bool ww_looks_like_json(const char *text)
{
    text += strspn(text, SPACE);
    return *text == '{' || (*text == '[' && strchr("{]\"", text[1 + strspn(text + 1, SPACE)]));
}

const char *ww_find_object(const char *text, const char *key)
{
    for (; (text = strchr(text, '{')); text++) {
        const char *quote = text + 1 + strspn(text + 1, SPACE);

        if (*quote == '"' &&
            (!key || (ww_starts_with(quote + 1, key) && quote[1 + strlen(key)] == '"')))
            return text;
    }
    return NULL;
}

size_t ww_line_at(const char *text, const char *at)
{
    size_t line = 1;

    for (; text < at; text++)
        line += *text == '\n';
    return line;
}

json_t *ww_parse_object(const char *text, const char *start, const char *limit, ww_err *err)
{
    char *piece = ww_strndup(start, limit ? (size_t)(limit - start) : strlen(start));
    char *valid = ww_utf8_repair(piece);
    ww_buf finite = {0};
    json_error_t error;
    json_t *object = json_loads(replace_non_finite(valid, &finite) ? finite.data : valid,
                                JSON_DISABLE_EOF_CHECK, &error);

    if (!object && err)
        ww_err_set(err, WW_ERR_FAILED, "line %zu: %s",
                   ww_line_at(text, start) + (size_t)WW_MAX(error.line, 1) - 1, error.text);
    ww_buf_free(&finite);
    free(valid);
    free(piece);
    return object;
}
