#include "server/formats/policy_params.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"

enum {
    MAX_PARAMS_FILE = 16 << 20 /* bytes */
};

static const struct {
    const char *name;
    bool is_object;
} rule_keys[] = {{"policy_params", true}, {"axes", true}, {"benchmark"}, {"policy"}, {"device"}};

/* A mistyped key would make its rule match everything. */
static int check_rule(json_t *rule, ww_err *err)
{
    const char *key;
    json_t *value;

    if (!json_is_object(rule))
        return ww_field_mismatch("an object", rule, err);
    json_object_foreach (rule, key, value) {
        int which =
            ww_find_name("key", key, rule_keys, WW_COUNT(rule_keys), sizeof *rule_keys, err);

        if (which < 0)
            return ww_field_error_here(err);
        if (rule_keys[which].is_object ? !json_is_object(value) : !json_is_string(value)) {
            ww_field_mismatch(rule_keys[which].is_object ? "an object" : "a string", value, err);
            return ww_field_error_in_key(key, err);
        }
    }
    return json_object_get(rule, "policy_params") ? 0
                                                  : WW_FAIL(err, ".policy_params: it is missing");
}

static int check_rules(const json_t *params, ww_err *err)
{
    for (size_t i = 0; i < json_array_size(params); i++)
        if (check_rule(json_array_get(params, i), err))
            return ww_field_error_in_item(i, err);
    return 0;
}

json_t *ww_policy_params_read(const char *path, ww_err *err)
{
    ww_buf text = {0};
    json_t *params = NULL;

    if (!ww_file_read(path, MAX_PARAMS_FILE, &text, err)) {
        params = ww_json_parse(text.data, text.size, err);
        if (!params || check_rules(params, err)) {
            ww_err_prefix(err, "cannot read the policy parameters '%s'", path);
            json_decref(params);
            params = NULL;
        }
    }
    ww_buf_free(&text);
    return params;
}

/* A name may itself hold the characters of a pattern. */
static bool matches(const json_t *pattern, const char *name)
{
    if (!pattern)
        return true;
    char *text = ww_json_scalar_text(pattern);
    bool match = text && name && ww_matches(text, name);
    free(text);
    return match;
}

static bool rule_applies(const json_t *rule, const ww_run *run, const ww_result *result)
{
    const char *axis;
    json_t *value;

    json_object_foreach (json_object_get(rule, "axes"), axis, value)
        if (!matches(value, ww_json_member(result->axes, axis)))
            return false;
    return matches(json_object_get(rule, "benchmark"), result->benchmark) &&
           matches(json_object_get(rule, "policy"), result->policy) &&
           matches(json_object_get(rule, "device"), run->device.name);
}

/* The entry of the result's policy, or else of its benchmark. */
static json_t *entry_for(const json_t *params, const ww_result *result)
{
    json_t *entry = json_object_get(params, result->policy);

    return entry ? entry : json_object_get(params, result->benchmark);
}

static bool is_object_of_objects(const json_t *params)
{
    const char *key;
    json_t *value;

    json_object_foreach ((json_t *)params, key, value)
        if (!json_is_object(value))
            return false;
    return json_object_size(params);
}

static bool names_any_result(const json_t *params, const ww_runs *runs)
{
    for (size_t r = 0; r < runs->count; r++)
        for (size_t i = 0; i < runs->at[r].results.count; i++)
            if (entry_for(params, &runs->at[r].results.at[i]))
                return true;
    return false;
}

static const json_t *params_for(const json_t *params, bool keyed, const ww_run *run,
                                const ww_result *result)
{
    const json_t *rule;
    size_t i;

    if (json_is_object(params))
        return keyed ? entry_for(params, result) : params;
    json_array_foreach (params, i, rule)
        if (rule_applies(rule, run, result))
            return json_object_get(rule, "policy_params");
    return NULL;
}

const char *ww_policy_params_attach(const json_t *params, ww_runs *runs)
{
    bool nested = is_object_of_objects(params), keyed = nested && names_any_result(params, runs);
    size_t attached = 0;

    for (size_t r = 0; r < runs->count; r++) {
        for (size_t i = 0; i < runs->at[r].results.count; i++) {
            ww_result *result = &runs->at[r].results.at[i];

            if (result->policy_params)
                continue;
            result->policy_params =
                json_incref((json_t *)params_for(params, keyed, &runs->at[r], result));
            attached += result->policy_params != NULL;
        }
    }
    if (!attached)
        return "none of the policy parameters apply to it";
    if (nested && !keyed)
        return "no key of the policy parameters names its policies or benchmarks, so its results "
               "get them all";
    return NULL;
}
