#include "core/base/text.h"

#include <ctype.h>
#include <errno.h>
#include <fnmatch.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

void ww_strings_add(ww_strings *list, const char *text)
{
    *WW_PUSH(list) = ww_strdup(text);
}

void ww_strings_extend(ww_strings *list, const ww_strings *more)
{
    for (size_t i = 0; i < more->count; i++)
        ww_strings_add(list, more->at[i]);
}

bool ww_strings_contain(const ww_strings *list, const char *text)
{
    for (size_t i = 0; i < list->count; i++)
        if (!strcmp(list->at[i], text))
            return true;
    return false;
}

void ww_strings_add_once(ww_strings *list, const char *text)
{
    if (!ww_strings_contain(list, text))
        ww_strings_add(list, text);
}

static int by_bytes(const void *left, const void *right)
{
    return strcmp(*(char *const *)left, *(char *const *)right);
}

void ww_strings_sort(ww_strings *list)
{
    if (list->count)
        qsort(list->at, list->count, sizeof *list->at, by_bytes);
}

void ww_strings_free(ww_strings *list)
{
    for (size_t i = 0; i < list->count; i++)
        free(list->at[i]);
    free(list->at);
    *list = (ww_strings){0};
}

char *ww_trimmed(const char *text, size_t length)
{
    for (; length && isspace((unsigned char)*text); length--)
        text++;
    while (length && isspace((unsigned char)text[length - 1]))
        length--;
    return ww_strndup(text, length);
}

void ww_split(const char *text, char separator, ww_strings *pieces)
{
    for (;;) {
        const char *end = strchrnul(text, separator);

        *WW_PUSH(pieces) = ww_trimmed(text, (size_t)(end - text));
        if (!*end)
            return;
        text = end + 1;
    }
}

bool ww_starts_with(const char *text, const char *start)
{
    return !strncmp(text, start, strlen(start));
}

bool ww_ends_with(const char *text, const char *end)
{
    size_t length = strlen(text);

    return length >= strlen(end) && !strcmp(text + length - strlen(end), end);
}

bool ww_matches(const char *pattern, const char *name)
{
    return !strcmp(pattern, name) || !fnmatch(pattern, name, 0);
}

bool ww_same_text(const char *a, const char *b)
{
    return a && b ? !strcmp(a, b) : a == b;
}

void ww_set_text(char **owned, const char *text)
{
    char *copy = ww_strdup(text);

    free(*owned);
    *owned = copy;
}

void ww_fill_in_text(char **owned, const char *text)
{
    if (!*owned)
        *owned = ww_strdup(text);
}

const char *ww_getenv(const char *name)
{
    const char *value = getenv(name);

    return value && *value ? value : NULL;
}

bool ww_parse_int(const char *text, int64_t *value)
{
    char *end;

    errno = 0;
    *value = strtoll(text, &end, 10);
    return end != text && !*end && !errno;
}

bool ww_parse_real(const char *text, double *value)
{
    char *end;

    *value = strtod(text, &end);
    return end != text && !*end && isfinite(*value);
}

/* Levenshtein distance, blind to case. */
static size_t edit_distance(const char *a, const char *b)
{
    size_t length = strlen(b);
    size_t *row = ww_alloc(length + 1, sizeof *row);

    for (size_t j = 0; j <= length; j++)
        row[j] = j;
    for (; *a; a++) {
        size_t diagonal = row[0]++;

        for (size_t j = 1; j <= length; j++) {
            bool differs = tolower((unsigned char)*a) != tolower((unsigned char)b[j - 1]);
            size_t inserted = WW_MIN(row[j], row[j - 1]) + 1;
            size_t replaced = diagonal + differs;

            diagonal = row[j];
            row[j] = WW_MIN(inserted, replaced);
        }
    }
    size_t distance = row[length];
    free(row);
    return distance;
}

/* NULL when no name is close enough to be what was meant. */
static const char *nearest_name(const char *name, const ww_strings *known)
{
    const char *nearest = NULL;
    size_t limit = 2 + strlen(name) / 4;

    for (size_t i = 0; i < known->count; i++) {
        size_t distance = edit_distance(name, known->at[i]);

        if (distance < limit && distance < strlen(name)) {
            limit = distance;
            nearest = known->at[i];
        }
    }
    return nearest;
}

void ww_err_unknown(ww_err *err, const char *what, const char *name, const ww_strings *known)
{
    const char *nearest = nearest_name(name, known);
    ww_buf hint = {0};

    if (nearest)
        ww_buf_printf(&hint, "; did you mean '%s'?", nearest);
    for (size_t i = 0; !nearest && i < known->count; i++)
        ww_buf_printf(&hint, "%s%s", i ? ", " : "; choose from ", known->at[i]);
    ww_err_set(err, WW_ERR_FAILED, "unknown %s '%s'%s", what, name, ww_buf_text(&hint));
    ww_buf_free(&hint);
}

int ww_find_name(const char *what, const char *name, const void *rows, size_t count,
                 size_t row_size, ww_err *err)
{
    ww_strings known = {0};
    int found = -1;

    for (size_t i = 0; i < count && found < 0; i++) {
        const char *row_name = *(const char *const *)((const char *)rows + i * row_size);

        if (!strcmp(row_name, name))
            found = (int)i;
        ww_strings_add(&known, row_name);
    }
    if (found < 0)
        ww_err_unknown(err, what, name, &known);
    ww_strings_free(&known);
    return found;
}

void ww_buf_shorten(ww_buf *text, size_t most)
{
    if (text->size <= most)
        return;
    text->size = most;
    while (text->size && (text->data[text->size] & 0xc0) == 0x80)
        text->size--;
    ww_buf_puts(text, "…");
}

void ww_buf_duration(ww_buf *out, double ns)
{
    static const char *const units[] = {"ns", "µs", "ms", "s"};
    size_t unit = 0;

    for (; ns >= 999.95 && unit + 1 < WW_COUNT(units); unit++)
        ns /= 1000;
    int decimals = ns >= 99.995 ? 1 : ns >= 9.9995 ? 2 : 3;
    ww_buf_printf(out, "%.*f %s", decimals, ns, units[unit]);
}
