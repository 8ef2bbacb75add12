#include "server/service/http/request.h"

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
