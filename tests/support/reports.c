#include "tests/support/reports.h"

json_t *parsed_output(const ww_process *process)
{
    static json_t *last;
    ww_err err;

    json_decref(last);
    last = ww_json_parse(ww_buf_text(&process->out), process->out.size, &err);
    assert_ok(last ? 0 : -1, &err);
    return last;
}

const char *columns(const json_t *report, const char *list, const char *keys)
{
    static ww_buf text;
    ww_strings names = {0};
    json_t *entry;
    size_t row;

    ww_buf_free(&text);
    ww_split(keys, ',', &names);
    assert_true(json_is_array(json_object_get(report, list)));
    json_array_foreach (json_object_get(report, list), row, entry) {
        for (size_t i = 0; i < names.count; i++) {
            json_t *value = json_object_get(entry, names.at[i]);

            assert_non_null(value);
            ww_buf_puts(&text, i ? "|" : row ? "\n" : "");
            if (json_is_string(value))
                ww_buf_puts(&text, json_string_value(value));
            else
                ww_json_print(value, JSON_ENCODE_ANY | JSON_COMPACT, &text);
        }
    }
    ww_strings_free(&names);
    return ww_buf_text(&text);
}

json_t *first_change(const json_t *report, const char *key)
{
    return json_object_get(json_array_get(json_object_get(report, "changes"), 0), key);
}
