/* Holds the description that the server gives out against its route tables. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "server/http/routes.h"
#include "tests/support/nights.h"
#include "tests/support/serving.h"

static json_t *description;

static void fetch_description(void)
{
    serve_writable();
    json_decref(description);
    description = json_deep_copy(get_json("/api/v1/openapi.json"));
}

/* Follows {"$ref": "#/components/..."}; anything else stands for itself. */
static json_t *resolved(json_t *value)
{
    const char *reference = ww_json_member(value, "$ref");
    ww_strings steps = {0};

    if (!reference)
        return value;
    ww_split(reference, '/', &steps);
    value = description;
    for (size_t i = 1; i < steps.count; i++)
        value = json_object_get(value, steps.at[i]);
    ww_strings_free(&steps);
    if (!value)
        fail_msg("'%s' refers to nothing", reference);
    return value;
}

static json_t *operation_of(const char *method, const char *path)
{
    char key[8] = "";

    for (size_t i = 0; method[i]; i++)
        key[i] = (char)tolower(method[i]);
    json_t *operation =
        json_object_get(json_object_get(json_object_get(description, "paths"), path), key);
    if (!operation)
        fail_msg("docs/openapi.json lacks %s %s", method, path);
    return operation;
}

static void assert_same_parameters(const ww_route *route, const json_t *described)
{
    ww_strings names = {0};
    json_t *parameter;
    size_t i;

    json_array_foreach (described, i, parameter)
        ww_strings_add(&names, ww_json_member(resolved(parameter), "name"));
    for (i = 0; route->parameters && route->parameters[i]; i++)
        if (!ww_strings_contain(&names, route->parameters[i]))
            fail_msg("docs/openapi.json lacks '%s' of %s", route->parameters[i], route->path);
    if (i != names.count)
        fail_msg("docs/openapi.json gives %s a parameter that it does not take", route->path);
    ww_strings_free(&names);
}

TEST(every_route_is_described_with_its_parameters_and_access)
{
    static const char *const security[] = {"[]", "[{}, {'token': []}]", "[{'token': []}]"};
    const ww_route *route;

    fetch_description();
    for (size_t i = 0; (route = ww_route_at(i)); i++) {
        json_t *operation = operation_of(route->method, route->path);
        json_t *own = json_object_get(operation, "security");

        assert_same_parameters(route, json_object_get(operation, "parameters"));
        assert_json(own ? own : json_object_get(description, "security"), security[route->access]);
        assert_int_equal(json_object_get(operation, "requestBody") != NULL,
                         !strcmp(route->method, "POST"));
    }
}

static bool has_route(const char *method, const char *path)
{
    const ww_route *route;

    for (size_t i = 0; (route = ww_route_at(i)); i++)
        if (!strcasecmp(route->method, method) && !strcmp(route->path, path))
            return true;
    return false;
}

static void resolve_all(json_t *value)
{
    const char *key;
    json_t *item;
    size_t i;

    resolved(value);
    json_array_foreach (value, i, item)
        resolve_all(item);
    json_object_foreach (value, key, item)
        resolve_all(item);
}

TEST(everything_that_is_described_exists)
{
    const char *path, *method;
    json_t *operations, *operation;

    fetch_description();
    json_object_foreach (json_object_get(description, "paths"), path, operations)
        json_object_foreach (operations, method, operation)
            if (!has_route(method, path))
                fail_msg("docs/openapi.json describes %s %s, which is no route", method, path);
    resolve_all(description);
}

static bool has_type(const json_t *value, const json_t *type)
{
    static const char *const names[] = {
        [JSON_OBJECT] = "object",   [JSON_ARRAY] = "array", [JSON_STRING] = "string",
        [JSON_INTEGER] = "integer", [JSON_REAL] = "number", [JSON_TRUE] = "boolean",
        [JSON_FALSE] = "boolean",   [JSON_NULL] = "null"};
    const char *name = json_string_value(type);

    for (size_t i = 0; i < json_array_size(type); i++)
        if (has_type(value, json_array_get(type, i)))
            return true;
    return !type || ww_same_text(name, names[json_typeof(value)]) ||
           (json_is_number(value) && ww_same_text(name, "number"));
}

static bool is_among(const json_t *value, const json_t *choices)
{
    for (size_t i = 0; i < json_array_size(choices); i++)
        if (json_equal(value, json_array_get(choices, i)))
            return true;
    return !choices;
}

/* Stricter than JSON Schema in that an object may have no key that is not described. */
static void assert_fits(json_t *value, json_t *schema, const char *name)
{
    const char *key;
    json_t *item;
    size_t i;

    schema = resolved(schema);
    json_t *properties = json_object_get(schema, "properties");
    if (!has_type(value, json_object_get(schema, "type")) ||
        !is_among(value, json_object_get(schema, "enum")))
        fail_msg("'%s' is not as described in:\n%s", name, reply.data);
    json_array_foreach (json_object_get(schema, "required"), i, item)
        if (json_is_object(value) && !json_object_get(value, json_string_value(item)))
            fail_msg("'%s' lacks '%s'", name, json_string_value(item));
    json_array_foreach (value, i, item)
        assert_fits(item, json_object_get(schema, "items"), name);
    json_object_foreach (properties ? value : NULL, key, item) {
        if (!json_object_get(properties, key))
            fail_msg("docs/openapi.json lacks the key '%s' of '%s'", key, name);
        assert_fits(item, json_object_get(properties, key), key);
    }
}

static void assert_answer_fits(const char *target, const char *body)
{
    int status = body ? post_json(target, WITH_TOKEN, body) : get(target);
    char *path = ww_strndup(target, strcspn(target, "?")), *code = ww_format("%d", status);
    json_t *responses = json_object_get(operation_of(body ? "POST" : "GET", path), "responses");
    json_t *schema = NULL;

    if (json_unpack(resolved(json_object_get(responses, code)), "{s{s{so}}}", "content",
                    "application/json", "schema", &schema))
        fail_msg("%s answered with a status that is not described:\n%s", target, reply.data);
    assert_fits((json_t *)reply_body(), schema, path);
    free(path);
    free(code);
}

TEST(answers_have_the_keys_and_types_that_are_described)
{
    store_days(1, 5, (made_result){100});
    store_days(6, 8, (made_result){150});
    STORE((9), {.status = WW_STATUS_CRASHED}, {100, "sort"});
    fetch_description();
    assert_answer_fits("/healthz", NULL);
    assert_answer_fits("/api/v1/server", NULL);
    assert_answer_fits("/api/v1/changes", NULL);
    assert_answer_fits("/api/v1/runs", NULL);
    assert_answer_fits("/api/v1/check", NULL);
    assert_answer_fits("/api/v1/compare?base=c1&commit=c8", NULL);
    assert_answer_fits("/api/v1/query?sql=SELECT+1", NULL);
    assert_answer_fits("/api/v1/query", "{'sql': 'SELECT * FROM results'}");
    assert_answer_fits("/api/v1/check", DOCUMENT("'sha': 'b', 'ancestors': ['c8']", A_RESULT));
    assert_answer_fits("/api/v1/triage", "{'state': 'ignored', 'commit': 'c6'}");
    assert_answer_fits("/api/v1/exclusion?commit=c9", "{'excluded': true}");
    assert_answer_fits("/api/v1/runs", DOCUMENT("'sha': 'b'", A_RESULT));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(every_route_is_described_with_its_parameters_and_access),
        SERVING(everything_that_is_described_exists),
        SERVING(answers_have_the_keys_and_types_that_are_described),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
