#include "tests/support/documents.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/json.h"
#include "core/run/document.h"
#include "tests/support/sandbox.h"

static char *with_double_quotes(const char *text)
{
    char *copy = ww_strdup(text);

    for (char *quote = strchr(copy, '\''); quote; quote = strchr(quote, '\''))
        *quote = '"';
    return copy;
}

json_t *json_from(const char *text)
{
    char *json = with_double_quotes(text);
    ww_err err;
    char *list = ww_format("[%s]", json); /* so that a bare number or string will do */
    json_t *parsed = ww_json_parse(list, strlen(list), &err);
    json_t *value = json_incref(json_array_get(parsed, 0));

    assert_ok(!parsed, &err);
    json_decref(parsed);
    free(list);
    free(json);
    return value;
}

ww_runs runs_from(const char *text)
{
    json_t *document = json_from(text);
    ww_runs runs = {0};
    ww_err err;

    assert_ok(ww_runs_from_json(document, &runs, &err), &err);
    json_decref(document);
    return runs;
}

void write_json(const char *path, const char *text)
{
    char *json = with_double_quotes(text);

    write_file(path, json);
    free(json);
}

void assert_json(const json_t *actual, const char *expected)
{
    json_t *wanted = json_from(expected);
    char *actual_text = ww_json_canonical(actual), *wanted_text = ww_json_canonical(wanted);

    assert_non_null(actual_text);
    assert_string_equal(actual_text, wanted_text);
    free(actual_text);
    free(wanted_text);
    json_decref(wanted);
}
