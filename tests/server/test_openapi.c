/* Holds the description that the server gives out against its route tables. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "server/http/routes.h"
#include "tests/support/serving.h"

static json_t *description;

static void fetch_description(void)
{
    serve();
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

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(every_route_is_described_with_its_parameters_and_access),
        SERVING(everything_that_is_described_exists),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
