#include "core/base/json_fields.h"

#include <limits.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/timestamp.h"

int ww_field_mismatch(const char *expected, const json_t *found, ww_err *err)
{
    ww_buf text = {0};

    if (json_is_object(found) || json_is_array(found))
        ww_buf_puts(&text, json_is_object(found) ? "an object" : "an array");
    else
        ww_json_print(found, JSON_REAL_PRECISION(15), &text);
    ww_err_set(err, WW_ERR_FAILED, ": expected %s, not %.80s", expected, ww_buf_text(&text));
    ww_buf_free(&text);
    return -1;
}

int ww_field_error_here(ww_err *err)
{
    return WW_FAIL(err, ": %s", err->message);
}

int ww_field_error_in_key(const char *key, ww_err *err)
{
    return WW_FAIL(err, ".%.80s%s", key, err->message);
}

int ww_field_error_in_item(size_t index, ww_err *err)
{
    return WW_FAIL(err, "[%zu]%s", index, err->message);
}

int ww_field_error_at_root(ww_err *err)
{
    return WW_FAIL(err, "%s", err->message + strspn(err->message, ".: "));
}

static int read_text(const json_t *value, void *member, ww_err *err)
{
    if (!json_is_string(value))
        return ww_field_mismatch("a string", value, err);
    *(char **)member = ww_strdup(json_string_value(value));
    return 0;
}

static json_t *write_text(const void *member)
{
    return ww_json_text(*(char *const *)member);
}

static int read_time(const json_t *value, void *member, ww_err *err)
{
    time_t moment;

    if (!json_is_string(value))
        return ww_field_mismatch("a time such as \"2026-03-01T02:00:00Z\"", value, err);
    if (ww_timestamp_parse(json_string_value(value), &moment, err))
        return ww_field_error_here(err);
    *(char **)member = ww_timestamp_format(moment);
    return 0;
}

static int read_strings(const json_t *value, void *member, ww_err *err)
{
    ww_strings *list = member;

    if (!json_is_array(value))
        return ww_field_mismatch("an array", value, err);
    for (size_t i = 0; i < json_array_size(value); i++)
        if (read_text(json_array_get(value, i), WW_PUSH(list), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

static json_t *write_strings(const void *member)
{
    return ww_json_texts(member);
}

static int read_object(const json_t *value, void *member, ww_err *err)
{
    if (!json_is_object(value))
        return ww_field_mismatch("an object", value, err);
    *(json_t **)member = json_deep_copy(value);
    return 0;
}

static json_t *write_object(const void *member)
{
    return json_deep_copy(*(json_t *const *)member);
}

static int read_flag(const json_t *value, void *member, ww_err *err)
{
    if (!json_is_boolean(value))
        return ww_field_mismatch("true or false", value, err);
    *(bool *)member = json_is_true(value);
    return 0;
}

static json_t *write_flag(const void *member)
{
    return json_boolean(*(const bool *)member);
}

static int read_real(const json_t *value, void *member, ww_err *err)
{
    if (!json_is_number(value))
        return ww_field_mismatch("a number", value, err);
    *(double *)member = json_number_value(value);
    return 0;
}

static json_t *write_real(const void *member)
{
    return ww_json_number(*(const double *)member);
}

/* Takes 3.0 and 8e7 too, which is how many languages write a count. Returns it, or -1. */
static int64_t read_whole(const json_t *value, int64_t max, ww_err *err)
{
    double real = json_number_value(value);
    int64_t whole = -1;

    if (json_is_integer(value))
        whole = json_integer_value(value);
    else if (json_is_real(value) && real >= 0 && real < 0x1p63 && real == floor(real))
        whole = (int64_t)real;
    if (whole >= 0 && whole <= max)
        return whole;
    char *expected = ww_format("a whole number from 0 to %lld", (long long)max);
    ww_field_mismatch(expected, value, err);
    free(expected);
    return -1;
}

static int read_int(const json_t *value, void *member, ww_err *err)
{
    *(int *)member = (int)read_whole(value, INT_MAX, err);
    return *(int *)member < 0 ? -1 : 0;
}

static json_t *write_int(const void *member)
{
    return json_integer(*(const int *)member);
}

static int read_int64(const json_t *value, void *member, ww_err *err)
{
    *(int64_t *)member = read_whole(value, INT64_MAX, err);
    return *(int64_t *)member < 0 ? -1 : 0;
}

static json_t *write_int64(const void *member)
{
    return json_integer(*(const int64_t *)member);
}

static int read_size(const json_t *value, void *member, ww_err *err)
{
    int64_t size = read_whole(value, PTRDIFF_MAX, err);

    *(size_t *)member = (size_t)WW_MAX(size, 0);
    return size < 0 ? -1 : 0;
}

static json_t *write_size(const void *member)
{
    return json_integer((json_int_t)(*(const size_t *)member));
}

const ww_json_field_type ww_text_field = {read_text, write_text};
const ww_json_field_type ww_time_field = {read_time, write_text};
const ww_json_field_type ww_strings_field = {read_strings, write_strings};
const ww_json_field_type ww_object_field = {read_object, write_object};
const ww_json_field_type ww_flag_field = {read_flag, write_flag};
const ww_json_field_type ww_real_field = {read_real, write_real};
const ww_json_field_type ww_int_field = {read_int, write_int};
const ww_json_field_type ww_int64_field = {read_int64, write_int64};
const ww_json_field_type ww_size_field = {read_size, write_size};

void ww_field_keep(json_t **extra, const char *key, json_t *value)
{
    if (!*extra)
        *extra = json_object();
    json_object_set_new(*extra, key, value);
}

static int read_field(const ww_json_field *field, const json_t *value, void *record, json_t **extra,
                      ww_err *err)
{
    json_t *nested_extra = NULL;

    if (!value || json_is_null(value))
        return field->required ? WW_FAIL(err, ": it is missing") : 0;
    if (field->type)
        return field->type->read(value, (char *)record + field->offset, err);
    int rc = ww_fields_read(field->nested, value, record, &nested_extra, err);
    if (nested_extra)
        ww_field_keep(extra, field->key, nested_extra);
    return rc;
}

static bool has_field(const ww_json_field *fields, const char *key)
{
    while (fields->key && strcmp(fields->key, key))
        fields++;
    return fields->key;
}

int ww_fields_read(const ww_json_field *fields, const json_t *object, void *record, json_t **extra,
                   ww_err *err)
{
    const char *key;
    json_t *value;

    if (!json_is_object(object))
        return ww_field_mismatch("an object", object, err);
    for (const ww_json_field *field = fields; field->key; field++)
        if (read_field(field, json_object_get(object, field->key), record, extra, err))
            return ww_field_error_in_key(field->key, err);
    json_object_foreach ((json_t *)object, key, value)
        if (!has_field(fields, key))
            ww_field_keep(extra, key, json_deep_copy(value));
    return 0;
}

static bool is_given(const ww_json_field *field, const json_t *value)
{
    if (!value || json_is_null(value))
        return false;
    if (field->nested)
        return json_object_size(value) > 0;
    bool zero = json_is_false(value) || (json_is_number(value) && json_number_value(value) == 0);
    return !zero || field->keeps_zero;
}

json_t *ww_fields_write(const ww_json_field *fields, const void *record, const json_t *extra)
{
    json_t *object = json_object();
    json_t *unknown = json_deep_copy(extra);

    for (const ww_json_field *field = fields; field->key; field++) {
        json_t *value = field->type ? field->type->write((const char *)record + field->offset)
                                    : ww_fields_write(field->nested, record,
                                                      json_object_get(extra, field->key));

        if (is_given(field, value))
            json_object_set(object, field->key, value);
        json_decref(value);
    }
    json_object_update_missing(object, unknown);
    json_decref(unknown);
    return object;
}
