#include "server/service/routes/body.h"

#include "server/formats/json_text.h"
#include "server/protocol/limits.h"

static bool is_deeper_than(json_t *value, int levels)
{
    const char *key;
    json_t *item;
    size_t i;

    if (!levels)
        return json_is_array(value) || json_is_object(value);
    json_array_foreach (value, i, item)
        if (is_deeper_than(item, levels - 1))
            return true;
    json_object_foreach (value, key, item)
        if (is_deeper_than(item, levels - 1))
            return true;
    return false;
}

/* An upper bound on the memory that Jansson needs for the text. The three bytes "{}," take hundreds
 * once parsed, so a limit on the text does not limit memory. Failing Jansson's allocations instead
 * is not safe, because its lexer asserts that they succeed. */
static size_t parsed_size(const ww_buf *text)
{
    static const unsigned char cost[256] = {
        ['{'] = 255, ['['] = 160, [':'] = 96, [','] = 48, ['"'] = 24};
    size_t size = text->size;

    for (size_t i = 0; i < text->size; i++)
        size += cost[(unsigned char)text->data[i]];
    return size;
}

static int parse_within(const ww_buf *text, size_t memory, json_t **body, ww_err *err)
{
    if (parsed_size(text) > memory)
        return WW_REFUSE(err, MHD_HTTP_CONTENT_TOO_LARGE,
                         "the body has too many values: they pass the limit of %zu MiB in memory",
                         memory >> 20);
    *body = ww_parse_result_json(text, err);
    if (!*body)
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST, "the body is not JSON: %s", err->message);
    if (is_deeper_than(*body, WW_MAX_NESTING))
        return WW_REFUSE(err, MHD_HTTP_BAD_REQUEST,
                         "the body is nested deeper than the limit of %d levels", WW_MAX_NESTING);
    return 0;
}

int ww_body_parse(ww_spool *spool, size_t memory, json_t **body, ww_err *err)
{
    ww_buf text = {0};
    int rc = ww_spool_read(spool, &text, err) ? -1 : parse_within(&text, memory, body, err);

    ww_buf_free(&text);
    return rc;
}

int ww_body_read(const json_t *body, const ww_json_field *fields, void *record, ww_err *err)
{
    json_t *unknown = NULL;
    ww_strings known = {0};
    int rc = ww_fields_read(fields, body, record, &unknown, err);

    if (rc) {
        ww_field_error_at_root(err);
    } else if (unknown) {
        for (; fields->key; fields++)
            ww_strings_add(&known, fields->key);
        ww_err_unknown(err, "key", json_object_iter_key(json_object_iter(unknown)), &known);
        rc = -1;
    }
    ww_strings_free(&known);
    json_decref(unknown);
    return rc ? MHD_HTTP_BAD_REQUEST : 0;
}
