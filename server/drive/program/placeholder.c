#include "server/drive/program/placeholder.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/buf.h"

static const char *find(const char *text, const char *placeholder)
{
    const char *at = strstr(text, placeholder);

    while (at && at > text && at[-1] == '$')
        at = strstr(at + 1, placeholder);
    return at;
}

bool ww_has_placeholder(const char *text, const char *placeholder)
{
    return text && find(text, placeholder);
}

/* Frees `text`. */
static char *fill(char *text, const char *placeholder, const char *path)
{
    const char *rest = text;
    ww_buf filled = {0};

    for (const char *at; path && (at = find(rest, placeholder)); rest = at + strlen(placeholder))
        ww_buf_printf(&filled, "%.*s%s", (int)(at - rest), rest, path);
    ww_buf_puts(&filled, rest);
    free(text);
    return ww_buf_take(&filled);
}

char *ww_fill_placeholders(const char *text, const ww_placeholders *paths)
{
    char *filled = fill(ww_strdup(text), WW_RESULTS_PLACEHOLDER, paths->results);

    filled = fill(filled, WW_HEADER_PLACEHOLDER, paths->header);
    return fill(filled, WW_PROGRAM_PLACEHOLDER, paths->program);
}
