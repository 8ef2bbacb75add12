#include "server/store/lists.h"

json_t *ww_page_of(const char *name, json_t *rows, ww_page page)
{
    bool more = json_array_remove(rows, (size_t)page.limit) == 0;

    return rows ? json_pack("{sosb}", name, rows, "more", more) : NULL;
}

int ww_require_one(const json_t *rows, const char *key, const char *prefix, ww_err *err)
{
    const char *first = ww_json_member(json_array_get(rows, 0), key);

    for (size_t i = 1; prefix && i < json_array_size(rows); i++)
        if (!ww_json_is(json_array_get(rows, i), key, first))
            return WW_FAIL(err, "%s '%.80s' is ambiguous: it begins both '%.80s' and '%.80s'", key,
                           prefix, first, ww_json_member(json_array_get(rows, i), key));
    return 0;
}
