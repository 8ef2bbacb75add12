/* Strings: lists of them, numbers in them, and names that users mistype. */
#ifndef WW_CORE_BASE_TEXT_H
#define WW_CORE_BASE_TEXT_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "core/base/buf.h"

/* Owns its strings. A zeroed list is empty. */
typedef struct {
    char **at;
    size_t count;
} ww_strings;

void ww_strings_add(ww_strings *list, const char *text);
void ww_strings_add_once(ww_strings *list, const char *text); /* unless it is there */
void ww_strings_extend(ww_strings *list, const ww_strings *more);
bool ww_strings_contain(const ww_strings *list, const char *text);
void ww_strings_sort(ww_strings *list); /* by bytes */
void ww_strings_free(ww_strings *list);

/* The first `length` bytes without the white space around them, for the caller to free. */
char *ww_trimmed(const char *text, size_t length) __attribute__((returns_nonnull));

/* Appends the pieces between separators, each without the white space around it. */
void ww_split(const char *text, char separator, ww_strings *pieces);

bool ww_starts_with(const char *text, const char *start);
bool ww_ends_with(const char *text, const char *end);

/* Whether a name fits a shell pattern. One such as "fill<int[4]>" also matches itself. */
bool ww_matches(const char *pattern, const char *name);

/* The "s" that a count of things needs. */
static inline const char *ww_plural(size_t count)
{
    return count == 1 ? "" : "s";
}

/* Equal, or both NULL. */
bool ww_same_text(const char *a, const char *b);

/* Replaces an owned string by a copy of `text`. Either may be NULL. */
void ww_set_text(char **owned, const char *text);

/* Likewise, but only if there is no string yet. */
void ww_fill_in_text(char **owned, const char *text);

/* A variable's value; NULL when it is unset or empty. */
const char *ww_getenv(const char *name);

/* False unless the whole text is one decimal number in range (and finite). */
bool ww_parse_int(const char *text, int64_t *value);
bool ww_parse_real(const char *text, double *value);

/* Fails with "unknown WHAT 'name'", and offers the nearest known name or else lists them. */
void ww_err_unknown(ww_err *err, const char *what, const char *name, const ww_strings *known);

/* Finds `name` in a table of `count` rows that each begin with a `const char *` name. Returns its
 * index, or fails as ww_err_unknown does. */
int ww_find_name(const char *what, const char *name, const void *rows, size_t count,
                 size_t row_size, ww_err *err);

/* Cuts text of more than `most` bytes, never within a character, and marks the cut with "…". */
void ww_buf_shorten(ww_buf *text, size_t most);

/* Appends a duration in the unit that suits it, with four significant digits: "59.10 µs". */
void ww_buf_duration(ww_buf *out, double ns);

#endif
