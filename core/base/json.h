/* JSON text in and out, around Jansson's traps. */
#ifndef WW_CORE_BASE_JSON_H
#define WW_CORE_BASE_JSON_H

#include <jansson.h>

#include "core/base/text.h"

/* Reads JSON as people save it: with a byte-order mark, or as UTF-16. Duplicate keys are refused.
 * An error gives the line and column. */
json_t *ww_json_parse(const char *bytes, size_t size, ww_err *err);

/* Appends `value`; `flags` are those of json_dumps. */
void ww_json_print(const json_t *value, size_t flags, ww_buf *out);

/* Appends it on one line for people to read: 0.1, where Jansson would print 0.10000000000000001. */
void ww_json_print_readable(const json_t *value, ww_buf *out);

/* Compact, with sorted keys and 3 for 3.0, so that equal values give equal text. NULL for NULL; the
 * caller frees it. */
char *ww_json_canonical(const json_t *value);

/* The string under `key`; NULL for anything else. */
static inline const char *ww_json_member(const json_t *object, const char *key)
{
    return json_string_value(json_object_get(object, key));
}

/* Likewise the integer, the number and the truth value; 0 or false for anything else. */
static inline json_int_t ww_json_int(const json_t *object, const char *key)
{
    return json_integer_value(json_object_get(object, key));
}

static inline double ww_json_real(const json_t *object, const char *key)
{
    return json_number_value(json_object_get(object, key));
}

static inline bool ww_json_flag(const json_t *object, const char *key)
{
    return json_is_true(json_object_get(object, key));
}

static inline bool ww_json_is(const json_t *object, const char *key, const char *text)
{
    return ww_same_text(ww_json_member(object, key), text);
}

/* Returns `value`, or drops it and returns NULL unless `rc` is 0. */
json_t *ww_unless_failed(json_t *value, int rc);

/* A string with invalid UTF-8 replaced by U+FFFD, or null for NULL. */
json_t *ww_json_text(const char *text);

/* An array of such strings. */
json_t *ww_json_texts(const ww_strings *texts);

/* An integer where the value is whole, and null where it is not finite. */
json_t *ww_json_number(double value);

/* Appends a finite number in the fewest digits that read back as the same double. */
void ww_json_print_number(double value, ww_buf *out);

/* A string as it is, or a number or truth value spelt out, for the caller to free. NULL for
 * anything else. */
char *ww_json_scalar_text(const json_t *value);

/* Likewise, with anything else as its canonical JSON. */
char *ww_json_any_text(const json_t *value);

#endif
