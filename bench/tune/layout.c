#include "bench/tune/layout.h"

#include <string.h>

enum {
    FIELDS_PER_LINE = 3
};

static void print_key(const char *key, ww_buf *out)
{
    json_t *text = json_string(key);

    ww_json_print(text, JSON_ENCODE_ANY, out);
    ww_buf_puts(out, ": ");
    json_decref(text);
}

static void print_member(const char *key, const json_t *value, ww_buf *out)
{
    print_key(key, out);
    ww_json_print_readable(value, out);
}

/* A nested object has lines of its own. */
static void print_fields(const json_t *fields, int indent, ww_buf *out)
{
    const char *key;
    json_t *value;
    int on_line = 0;
    bool is_first = true;

    ww_buf_puts(out, "{");
    json_object_foreach ((json_t *)fields, key, value) {
        if (!is_first && (on_line == FIELDS_PER_LINE || json_is_object(value))) {
            ww_buf_printf(out, ",\n%*s", indent, "");
            on_line = 0;
        } else if (!is_first) {
            ww_buf_puts(out, ", ");
        }
        is_first = false;
        on_line = json_is_object(value) ? FIELDS_PER_LINE : on_line + 1;
        print_key(key, out);
        if (json_is_object(value))
            print_fields(value, indent + 1, out);
        else
            ww_json_print_readable(value, out);
    }
    ww_buf_puts(out, "}");
}

static void print_row(const json_t *row, ww_buf *out)
{
    const char *key, *separator = "";
    json_t *value;

    ww_buf_puts(out, "  {");
    if (json_object_get(row, "note")) {
        print_member("note", json_object_get(row, "note"), out);
        ww_buf_puts(out, ",\n   ");
    }
    json_object_foreach ((json_t *)row, key, value) {
        if (!strcmp(key, "note") || !strcmp(key, "policy"))
            continue;
        ww_buf_puts(out, separator);
        print_member(key, value, out);
        separator = ", ";
    }
    ww_buf_puts(out, *separator ? ",\n   " : "");
    print_key("policy", out);
    print_fields(json_object_get(row, "policy"), 4, out);
    ww_buf_puts(out, "}");
}

void ww_rows_print(const json_t *document, ww_buf *out)
{
    const json_t *rows = json_object_get(document, "tunings");
    const char *key;
    json_t *value;

    ww_buf_puts(out, "{");
    json_object_foreach ((json_t *)document, key, value) {
        if (value != rows) {
            print_member(key, value, out);
            ww_buf_puts(out, ",\n ");
        }
    }
    ww_buf_puts(out, "\"tunings\": [\n");
    for (size_t i = 0; i < json_array_size(rows); i++) {
        print_row(json_array_get(rows, i), out);
        ww_buf_puts(out, i + 1 < json_array_size(rows) ? ",\n" : "\n");
    }
    ww_buf_puts(out, " ]}\n");
}
