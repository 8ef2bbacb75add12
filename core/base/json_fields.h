/* JSON objects to and from C structs, through one table of keys for each.
 *
 * A reader's error is its place below the value that it was given, then ": ", then the cause. Each
 * caller puts its own step in front, which builds "results[3].bytes: expected a number". */
#ifndef WW_CORE_BASE_JSON_FIELDS_H
#define WW_CORE_BASE_JSON_FIELDS_H

#include <jansson.h>

#include "core/base/text.h"

typedef struct {
    int (*read)(const json_t *value, void *member, ww_err *err);
    json_t *(*write)(const void *member); /* NULL leaves the key out */
} ww_json_field_type;

/* A table ends with a zeroed row. */
typedef struct ww_json_field {
    const char *key;
    const ww_json_field_type *type;
    size_t offset;
    /* Instead of a type: the keys of an object, which are further members of the same struct. */
    const struct ww_json_field *nested;
    bool required;
    bool keeps_zero; /* 0 and false are otherwise left out, as "not given" */
} ww_json_field;

extern const ww_json_field_type ww_text_field;    /* char *, owned */
extern const ww_json_field_type ww_time_field;    /* char *, owned, turned to UTC */
extern const ww_json_field_type ww_strings_field; /* ww_strings */
extern const ww_json_field_type ww_object_field;  /* json_t *, owned */
extern const ww_json_field_type ww_flag_field;    /* bool */
extern const ww_json_field_type ww_real_field;    /* double */
extern const ww_json_field_type ww_int_field;     /* int, not negative */
extern const ww_json_field_type ww_int64_field;   /* int64_t, not negative */
extern const ww_json_field_type ww_size_field;    /* size_t */

/* A key that is absent or null leaves its member alone. Keys that the table lacks go to `*extra`,
 * which is created when the first is met, and writing puts them back. */
int ww_fields_read(const ww_json_field *fields, const json_t *object, void *record, json_t **extra,
                   ww_err *err);
json_t *ww_fields_write(const ww_json_field *fields, const void *record, const json_t *extra);

/* Adds `value` to `*extra`, and takes its reference. */
void ww_field_keep(json_t **extra, const char *key, json_t *value);

/* Each returns -1. A reader starts an error with one of the first two; `here` takes a plain message
 * that is already in `err`. */
int ww_field_mismatch(const char *expected, const json_t *found, ww_err *err);
int ww_field_error_here(ww_err *err);
int ww_field_error_in_key(const char *key, ww_err *err);
int ww_field_error_in_item(size_t index, ww_err *err);
int ww_field_error_at_root(ww_err *err);

#endif
