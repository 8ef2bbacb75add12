#include "server/formats/nvbench/layout.h"

#include "core/base/json.h"
#include "core/base/json_fields.h"

static int visit_entry(const char *key, const json_t *entry, ww_nvbench_visitor *visit,
                       void *context, ww_err *err)
{
    const char *name = key ? key : ww_json_member(entry, "tag");

    if (!json_is_object(entry))
        return ww_field_mismatch("an object", entry, err);
    if (!name)
        name = ww_json_member(entry, "name");
    return visit(name ? name : "", entry, context, err);
}

static int visit_list(json_t *list, ww_nvbench_visitor *visit, void *context, ww_err *err)
{
    const char *key;
    json_t *entry;
    size_t i;

    if (list && !json_is_null(list) && !json_is_array(list) && !json_is_object(list))
        return ww_field_mismatch("an array", list, err);
    json_array_foreach (list, i, entry)
        if (visit_entry(NULL, entry, visit, context, err))
            return ww_field_error_in_item(i, err);
    json_object_foreach (list, key, entry)
        if (visit_entry(key, entry, visit, context, err))
            return WW_FAIL(err, "[\"%.200s\"]%s", key, err->message);
    return 0;
}

int ww_nvbench_each(const json_t *object, const char *key, ww_nvbench_visitor *visit, void *context,
                    ww_err *err)
{
    if (visit_list(json_object_get(object, key), visit, context, err))
        return ww_field_error_in_key(key, err);
    return 0;
}

const json_t *ww_nvbench_datum(const json_t *summary, const char *name)
{
    const json_t *data = json_object_get(summary, "data"), *datum;
    size_t i;

    json_array_foreach (data ? data : json_object_get(summary, "values"), i, datum)
        if (ww_json_is(datum, "name", name))
            return json_object_get(datum, "value");
    return json_object_get(json_object_get(summary, name), "value");
}
