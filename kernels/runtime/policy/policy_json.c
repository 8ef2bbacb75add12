/* Policies to and from JSON. */
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"
#include "kernels/runtime/policy/policy.h"

/* Sets object["a"]["b"] for the key "a.b". */
static void set_nested(json_t *object, const char *key, json_t *value)
{
    ww_strings path = {0};

    ww_split(key, '.', &path);
    for (size_t i = 0; i + 1 < path.count; i++) {
        if (!json_object_get(object, path.at[i]))
            json_object_set_new(object, path.at[i], json_object());
        object = json_object_get(object, path.at[i]);
    }
    json_object_set_new(object, path.at[path.count - 1], value);
    ww_strings_free(&path);
}

static json_t *value_to_json(const ww_policy_field *field, int value)
{
    if (!field->choices)
        return json_integer(value);
    const char *choice = field->choices[value];
    json_t *number = field->numeric ? json_loads(choice, JSON_DECODE_ANY, NULL) : NULL;

    return number ? number : json_string(choice);
}

json_t *ww_policy_to_json(const ww_policy_type *type, const void *policy)
{
    ww_policy_block block = ww_active_block(type, policy);
    json_t *fields = json_object();

    for (const ww_policy_field *field = block.fields; field->key; field++) {
        int value = ww_policy_field_get(block, field, policy);

        if (ww_policy_has_field(field, policy))
            set_nested(fields, field->key, value_to_json(field, value));
    }
    if (!type->blocks)
        return fields;
    const char *algorithm = ww_algorithm_names[ww_policy_algorithm(policy)];
    return json_pack("{ss, so}", "algorithm", algorithm, algorithm, fields);
}

/* Sets the fields in `object`, whose keys go after `prefix`, and lists them in `seen`. */
static int read_fields(ww_policy_block block, const json_t *object, const char *prefix,
                       void *policy, ww_strings *seen, ww_err *err)
{
    const char *name;
    json_t *value;
    int rc = 0;

    json_object_foreach ((json_t *)object, name, value) {
        char *key = ww_format("%s%s%s", prefix, name, json_is_object(value) ? "." : "");
        ww_buf text = {0};

        if (json_is_object(value)) {
            rc = read_fields(block, value, key, policy, seen, err);
        } else {
            if (json_is_string(value))
                ww_buf_puts(&text, json_string_value(value));
            else if (json_is_number(value))
                ww_buf_printf(&text, "%.15g", json_number_value(value));
            else if (json_is_boolean(value)) /* for a switch, which is a field from 0 to 1 */
                ww_buf_printf(&text, "%d", json_is_true(value));
            else
                ww_json_print(value, JSON_ENCODE_ANY, &text);
            rc = ww_policy_field_set(block, key, ww_buf_text(&text), policy, err);
            ww_strings_add(seen, key);
        }
        ww_buf_free(&text);
        free(key);
        if (rc)
            break;
    }
    return rc;
}

static int read_block(ww_policy_block block, const json_t *object, void *policy, ww_err *err)
{
    ww_strings seen = {0};
    int rc = read_fields(block, object, "", policy, &seen, err);

    for (const ww_policy_field *field = block.fields; field->key && !rc; field++)
        if (ww_policy_has_field(field, policy) && !ww_strings_contain(&seen, field->key))
            rc = WW_FAIL(err, "the field '%s' is missing", field->key);
    ww_strings_free(&seen);
    return rc;
}

/* Sets the policy's algorithm, and returns the block for it. */
static const json_t *read_algorithm(const json_t *json, void *policy, ww_err *err)
{
    const char *name = ww_json_member(json, "algorithm");
    int algorithm = ww_find_name("algorithm", name ? name : "", ww_algorithm_names,
                                 WW_ALGORITHM_COUNT, sizeof *ww_algorithm_names, err);

    if (algorithm < 0)
        return NULL;
    *(ww_algorithm *)policy = (ww_algorithm)algorithm;
    if (json_is_object(json_object_get(json, name)))
        return json_object_get(json, name);
    ww_err_set(err, WW_ERR_FAILED, "the policy has no block '%s' for its algorithm", name);
    return NULL;
}

int ww_policy_from_json(const ww_policy_type *type, const json_t *json, void *policy, ww_err *err)
{
    if (!json_is_object(json))
        return WW_FAIL(err, "a policy must be a JSON object");
    memset(policy, 0, type->size);
    const json_t *fields = type->blocks ? read_algorithm(json, policy, err) : json;
    if (!fields || read_block(ww_active_block(type, policy), fields, policy, err))
        return -1;
    return ww_policy_validate(type, policy, err);
}

char *ww_policy_print(const ww_policy_type *type, const void *policy)
{
    json_t *json = ww_policy_to_json(type, policy);
    ww_buf text = {0};

    ww_json_print(json, 0, &text);
    json_decref(json);
    return ww_buf_take(&text);
}

int ww_policy_parse(const ww_policy_type *type, const char *text, void *policy, ww_err *err)
{
    json_t *json = ww_json_parse(text, strlen(text), err);
    int rc = json ? ww_policy_from_json(type, json, policy, err) : -1;

    json_decref(json);
    return rc;
}
