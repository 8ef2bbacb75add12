/* Holds the description that the server gives out against its route tables, its answers and the
 * latest release's description. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "server/service/routes/router.h"
#include "tests/support/fixtures.h"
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
    static const char *const security[] = {[WW_RIGHT_NONE] = "[]",
                                           [WW_RIGHT_READ] = "[{}, {'token': []}]",
                                           [WW_RIGHT_PUSH] = "[{'token': []}]",
                                           [WW_RIGHT_TRIAGE] = "[{'token': []}]"};
    const ww_route *route;

    fetch_description();
    for (size_t i = 0; (route = ww_route_at(i)); i++) {
        json_t *operation = operation_of(route->method, route->path);
        json_t *own = json_object_get(operation, "security");

        assert_same_parameters(route, json_object_get(operation, "parameters"));
        assert_json(own ? own : json_object_get(description, "security"), security[route->needs]);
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

/* Those of every part of an allOf together; NULL if it describes none. The caller releases them. */
static json_t *properties_of(json_t *schema)
{
    json_t *all = json_copy(json_object_get(resolved(schema), "properties")), *part;
    size_t i;

    json_array_foreach (json_object_get(resolved(schema), "allOf"), i, part) {
        all = all ? all : json_object();
        json_object_update_new(all, properties_of(part));
    }
    return all;
}

#define SEEN "x-seen"

/* Stricter than JSON Schema in that an object may have no key that is not described. It marks the
 * keys that it meets as SEEN. */
static void assert_fits(json_t *value, json_t *schema, const char *name)
{
    json_t *properties = properties_of(schema), *item;
    const char *key;
    size_t i;

    schema = resolved(schema);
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
        json_object_set_new(json_object_get(properties, key), SEEN, json_true());
        assert_fits(item, json_object_get(properties, key), key);
    }
    json_object_foreach (properties ? NULL : value, key, item)
        assert_fits(item, json_object_get(schema, "additionalProperties"), key);
    json_decref(properties);
}

static void assert_all_seen(json_t *described, const char *path)
{
    const char *key;
    json_t *item;
    size_t i;

    described = resolved(described);
    json_object_foreach (json_object_get(described, "properties"), key, item)
        if (!json_object_get(item, SEEN))
            fail_msg("no answer had the key '%s', which %s describes", key, path);
    json_array_foreach (described, i, item)
        assert_all_seen(item, path);
    json_object_foreach (described, key, item)
        if (strcmp(key, "requestBody") != 0)
            assert_all_seen(item, path);
}

static void assert_answer_fits(const char *target, const char *body)
{
    int status = body ? post_json(target, WITH_TOKEN, body) : get(target);
    char *path = ww_strndup(target, strcspn(target, "?")), *code = ww_format("%d", status);
    json_t *responses = json_object_get(operation_of(body ? "POST" : "GET", path), "responses");
    json_t *schema = NULL;

    if (json_unpack(resolved(json_object_get(responses, status == 404 ? "default" : code)),
                    "{s{s{so}}}", "content", "application/json", "schema", &schema))
        fail_msg("%s answered with a status that is not described:\n%s", target, reply.data);
    assert_fits((json_t *)reply_body(), schema, path);
    free(path);
    free(code);
}

#define STATE "device=H100&benchmark=rle&axes=%7B%22T%22:%22I32%22,%22Elements%22:%2265536%22%7D"

#define WITH_KERNEL(commit, ns, hash)                                                              \
    "{'format': 'warpwatch-run/1', 'id': '" hash "', 'started_at': '2026-06-01T02:00:00Z',"        \
    " 'device': {'name': 'B200'}, 'commit': {'sha': '" commit "', 'branch': 'main'},"              \
    " 'machine_code': {'" hash "': {'sm': 100, 'base64': 'TU9WCg=='}}, 'results': [{'benchmark':"  \
    " 'k', 'samples_ns': [" #ns "], 'kernels': [{'name': 'k', 'code_hash': '" hash "',"            \
    " 'code_bytes': 4, 'registers': 8, 'shared_bytes': 0, 'local_bytes': 0, 'blocks': 1,"          \
    " 'threads': 32, 'blocks_per_sm': 32, 'max_threads_per_sm': 2048, 'attributes': {}}]}]}"

TEST(answers_have_just_the_keys_and_types_that_are_described)
{
    static const char *const requests[][2] = {
        {"server"},
        {"changes"},
        {"runs"},
        {"run?id=n79"},
        {"run?id=n79&detail=summaries"},
        {"run?id=nope"},
        {"check"},
        {"compare?base=c1&commit=c82"},
        {"summary?from=c1&to=c82"},
        {"pull-requests"},
        {"query?sql=SELECT+1"},
        {"project"},
        {"devices"},
        {"benchmarks"},
        {"states"},
        {"change-groups"},
        {"trend?" STATE "&branch=pull+request+7"},
        {"policies?" STATE},
        {"change?id=772bf94b"},
        {"pair?" STATE "&commit=c79"},
        {"commits"},
        {"schema"},
        {"query", "{'sql': 'SELECT * FROM results'}"},
        {"check", DOCUMENT("'sha': 'b', 'ancestors': ['c82']", A_RESULT)},
        {"check-stored", "{'run_ids': ['n79']}"},
        {"triage", "{'state': 'ignored', 'commit': 'c79', 'note': 'known'}"},
        {"commit?commit=c79"},
        {"exclusion?commit=c9", "{'excluded': true}"},
        {"runs", "{'format': 'warpwatch-run/1', 'id': 'rare', 'started_at': '2026-03-01T02:00:00Z',"
                 " 'commit': {'sha': 'b', 'pull_request': 8, 'default_branch': 'main',"
                 " 'repository': 'cub', 'root': 'c1', 'accepts': {'b': ['b 5%']},"
                 " 'base_commits': ['c1']}, 'device': {'name': 'H100'},"
                 " 'shard': {'index': 0, 'count': 2, 'suite': 's', 'unfinished': true},"
                 " 'results': [{'benchmark': 'b', 'samples_ns': [1], 'throttled_samples': 1,"
                 " 'metrics': {'m': 1}}]}"},
        {"run?id=rare"},
        {"check-stored?shards=any", "{'run_ids': ['rare']}"},
        {"deletion", "{'ids': ['rare']}"},
        {"settings", "{'name': 'floor', 'value': 0.02}"},
        {"settings"},
        {"renames", "{'kind': 'benchmark', 'old': 'sort', 'new': 'radix_sort'}"},
        {"renames?benchmark=sort"},
        {"runs", "[" WITH_KERNEL("c78", 1, "old") "," WITH_KERNEL("c79", 9, "new") "]"},
        {"run?id=new"},
        {"pair?device=B200&benchmark=k&axes=%7B%7D&base=c78&commit=c79"},
        {"instructions?old=old&new=new"},
        {"runs", DOCUMENT("'sha': 'forced', 'branch': 'main', 'ancestors': ['c80']", A_RESULT)},
    };
    const char *path;
    json_t *operations;

    install_nvdisasm();
    write_first_version(WW_DEFAULT_DB);
    fetch_description();
    assert_answer_fits("/healthz", NULL);
    for (size_t i = 0; i < WW_COUNT(requests); i++) {
        char *target = ww_format("/api/v1/%s", requests[i][0]);

        assert_answer_fits(target, requests[i][1]);
        free(target);
    }
    assert_answer_fits("/api/v1/flaky", NULL);
    query(WW_DEFAULT_DB, "REPLACE INTO series_flakiness VALUES (1, 80, 3, 0.2, 0)");
    assert_answer_fits("/api/v1/flaky", NULL);
    json_object_foreach (json_object_get(description, "paths"), path, operations)
        assert_all_seen(operations, path);
}

/* Fails, with the way to what is lost, unless `now` has all that `old` does. */
static int require_all_of(json_t *now, json_t *old, ww_err *lost)
{
    const char *key;
    json_t *item;
    size_t i;

    if (!now || !(json_is_object(old) || json_is_array(old) || json_equal(now, old)))
        return WW_FAIL(lost, "it is gone or different");
    json_object_foreach (old, key, item)
        if (require_all_of(json_object_get(now, key), item, lost))
            return WW_FAIL_IN(lost, "%s", key);
    json_array_foreach (old, i, item)
        for (size_t at = 0; require_all_of(json_array_get(now, at), item, lost); at++)
            if (at >= json_array_size(now))
                return WW_FAIL(lost, "item %zu is gone or different", i);
    return 0;
}

/* openapi-released.json is the description of the latest release, without its prose. */
TEST(all_that_a_release_described_is_still_described)
{
    char *path = ww_format("%s/tests/server/openapi-released.json", getenv("WW_SOURCE"));
    json_t *released = json_load_file(path, 0, NULL);
    ww_err lost;

    assert_non_null(released);
    fetch_description();
    assert_ok(require_all_of(description, released, &lost), &lost);
    json_decref(released);
    free(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        SERVING(every_route_is_described_with_its_parameters_and_access),
        SERVING(everything_that_is_described_exists),
        SERVING(answers_have_just_the_keys_and_types_that_are_described),
        SERVING(all_that_a_release_described_is_still_described),
    };

    return cmocka_run_group_tests(tests, NULL, NULL);
}
