#include "server/service/http/request.h"

#include <limits.h>
#include <string.h>

#include "core/base/json.h"
#include "core/base/text.h"
#include "core/base/utf8.h"

typedef struct {
    ww_strings known;
    json_t *query;
    ww_err *err;
} query_reader;

static bool is_text(const char *bytes, size_t size)
{
    return strlen(bytes) == size && ww_utf8_valid(bytes);
}

static int read_parameter(query_reader *reader, const char *name, size_t name_size,
                          const char *value, size_t value_size)
{
    if (!is_text(name, name_size) || !is_text(value, value_size))
        return WW_FAIL(reader->err, "parameter '%.80s' is not UTF-8 text", name);
    if (!ww_strings_contain(&reader->known, name)) {
        ww_err_unknown(reader->err, "parameter", name, &reader->known);
        return -1;
    }
    if (json_object_get(reader->query, name))
        return WW_FAIL(reader->err, "parameter '%s' is given twice", name);
    return json_object_set_new(reader->query, name, json_string(value));
}

/* Stopping the iteration is all that it can report, so a refusal drops the query. */
static enum MHD_Result visit(void *context, enum MHD_ValueKind kind, const char *name,
                             size_t name_size, const char *value, size_t value_size)
{
    query_reader *reader = context;

    (void)kind;
    if (!name_size || !read_parameter(reader, name, name_size, value ? value : "", value_size))
        return MHD_YES;
    reader->query = NULL;
    return MHD_NO;
}

int ww_query_read(struct MHD_Connection *connection, const char *const *known, json_t *query,
                  ww_err *err)
{
    query_reader reader = {.query = query, .err = err};

    for (; known && *known; known++)
        ww_strings_add(&reader.known, *known);
    MHD_get_connection_values_n(connection, MHD_GET_ARGUMENT_KIND, visit, &reader);
    ww_strings_free(&reader.known);
    return reader.query ? 0 : MHD_HTTP_BAD_REQUEST;
}

const char *ww_query_text(const json_t *query, const char *name)
{
    return ww_json_member(query, name);
}

int ww_query_require(const json_t *query, const char *name, const char **text, ww_err *err)
{
    *text = ww_query_text(query, name);
    return *text ? 0 : WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "parameter '%s' is missing", name);
}

int ww_query_int(const json_t *query, const char *name, int min, int max, int *value, ww_err *err)
{
    const char *text = ww_query_text(query, name);
    int64_t number;

    if (!text)
        return 0;
    if (!ww_parse_int(text, &number) || number < min || number > max)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "parameter '%s' must be a whole number from %d to %d, not '%.80s'", name,
                         min, max, text);
    *value = (int)number;
    return 0;
}

int ww_query_page(const json_t *query, int usual, int most, ww_page *page, ww_err *err)
{
    *page = (ww_page){usual};
    int rc = ww_query_int(query, "limit", 1, most, &page->limit, err);
    return rc ? rc : ww_query_int(query, "offset", 0, INT_MAX, &page->offset, err);
}

static bool is_object_of_strings(json_t *value)
{
    const char *key;
    json_t *item;

    json_object_foreach (value, key, item)
        if (!json_is_string(item))
            return false;
    return json_is_object(value);
}

int ww_query_axes(const json_t *query, char **axes, ww_err *err)
{
    const char *text = ww_query_text(query, "axes");

    if (!text)
        return 0;
    json_t *value = json_loads(text, JSON_REJECT_DUPLICATES, NULL);
    bool valid = is_object_of_strings(value);
    if (valid)
        *axes = ww_json_canonical(value);
    json_decref(value);
    return valid ? 0
                 : WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                             "parameter 'axes' must be a JSON object of strings, such as "
                             "{\"T\":\"I32\"}, not '%.80s'",
                             text);
}
