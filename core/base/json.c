#include "core/base/json.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/utf8.h"

static json_t *parse_utf8(const char *text, size_t size, ww_err *err)
{
    json_error_t error;
    json_t *value = json_loadb(size ? text : "", size, JSON_REJECT_DUPLICATES, &error);

    if (!value && !size)
        ww_err_set(err, WW_ERR_FAILED, "it is empty");
    else if (!value)
        ww_err_set(err, WW_ERR_FAILED, "line %d, column %d: %s", error.line, error.column,
                   json_error_code(&error) == json_error_null_character
                       ? "a string holds \\u0000, which cannot be stored"
                       : error.text);
    return value;
}

json_t *ww_json_parse(const char *bytes, size_t size, ww_err *err)
{
    if (!ww_has_byte_order_mark(bytes, size))
        return parse_utf8(bytes, size, err);
    ww_buf text = {0};

    ww_buf_add(&text, bytes, size);
    json_t *value = ww_convert_to_utf8(&text, err) ? NULL : parse_utf8(text.data, text.size, err);
    ww_buf_free(&text);
    return value;
}

static int append(const char *text, size_t size, void *out)
{
    ww_buf_add(out, text, size);
    return 0;
}

void ww_json_print(const json_t *value, size_t flags, ww_buf *out)
{
    json_dump_callback(value, append, out, flags | JSON_ENCODE_ANY);
}

void ww_json_print_readable(const json_t *value, ww_buf *out)
{
    const char *key, *separator = "";
    json_t *item;
    size_t i;

    if (json_is_object(value)) {
        ww_buf_puts(out, "{");
        json_object_foreach ((json_t *)value, key, item) {
            json_t *name = json_string(key);

            ww_buf_puts(out, separator);
            ww_json_print(name, 0, out);
            ww_buf_puts(out, ": ");
            ww_json_print_readable(item, out);
            separator = ", ";
            json_decref(name);
        }
        ww_buf_puts(out, "}");
    } else if (json_is_array(value)) {
        ww_buf_puts(out, "[");
        json_array_foreach (value, i, item) {
            ww_buf_puts(out, i ? ", " : "");
            ww_json_print_readable(item, out);
        }
        ww_buf_puts(out, "]");
    } else if (json_is_number(value) && fabs(json_number_value(value)) < 0x1p53) {
        ww_json_print_number(json_number_value(value), out);
    } else {
        ww_json_print(value, 0, out);
    }
}

/* A copy in which 3.0 is 3. */
static json_t *with_plain_numbers(const json_t *value)
{
    const char *key;
    json_t *item;
    size_t i;

    if (json_is_real(value))
        return ww_json_number(json_real_value(value));
    json_t *copy = json_copy((json_t *)value);
    json_array_foreach (value, i, item)
        json_array_set_new(copy, i, with_plain_numbers(item));
    json_object_foreach ((json_t *)value, key, item)
        json_object_set_new(copy, key, with_plain_numbers(item));
    return copy;
}

char *ww_json_canonical(const json_t *value)
{
    ww_buf text = {0};

    if (!value)
        return NULL;
    json_t *plain = with_plain_numbers(value);
    ww_json_print(plain, JSON_COMPACT | JSON_SORT_KEYS, &text);
    json_decref(plain);
    return ww_buf_take(&text);
}

json_t *ww_unless_failed(json_t *value, int rc)
{
    if (!rc)
        return value;
    json_decref(value);
    return NULL;
}

json_t *ww_json_text(const char *text)
{
    if (!text)
        return json_null();
    json_t *value = json_string(text);
    if (!value) {
        char *repaired = ww_utf8_repair(text);

        value = json_string(repaired);
        free(repaired);
    }
    return value;
}

static bool is_whole(double value)
{
    return fabs(value) <= 0x1p53 && value == floor(value);
}

json_t *ww_json_texts(const ww_strings *texts)
{
    json_t *array = json_array();

    for (size_t i = 0; i < texts->count; i++)
        json_array_append_new(array, ww_json_text(texts->at[i]));
    return array;
}

json_t *ww_json_number(double value)
{
    if (!isfinite(value))
        return json_null();
    return is_whole(value) ? json_integer((json_int_t)value) : json_real(value);
}

/* Every sample that is stored comes through here, and printf is slow. */
static void print_integer(long long value, ww_buf *out)
{
    char text[24], *end = text + sizeof text, *first = end;

    for (long long rest = llabs(value); rest || first == end; rest /= 10)
        *--first = (char)('0' + rest % 10);
    if (value < 0)
        *--first = '-';
    ww_buf_add(out, first, (size_t)(end - first));
}

void ww_json_print_number(double value, ww_buf *out)
{
    char text[32];

    if (is_whole(value)) {
        print_integer((long long)value, out);
        return;
    }
    for (int digits = 15; digits <= 17; digits++) {
        snprintf(text, sizeof text, "%.*g", digits, value);
        if (strtod(text, NULL) == value)
            break;
    }
    ww_buf_puts(out, text);
}

char *ww_json_scalar_text(const json_t *value)
{
    ww_buf text = {0};

    if (json_is_string(value))
        ww_buf_puts(&text, json_string_value(value));
    else if (json_is_real(value))
        ww_json_print_number(json_real_value(value), &text);
    else if (json_is_integer(value) || json_is_boolean(value))
        ww_json_print(value, 0, &text);
    else
        return NULL;
    return ww_buf_take(&text);
}

char *ww_json_any_text(const json_t *value)
{
    char *text = ww_json_scalar_text(value);

    return text ? text : ww_json_canonical(value);
}
