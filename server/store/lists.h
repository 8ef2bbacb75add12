/* The JSON arrays that the store's functions list. */
#ifndef WW_SERVER_STORE_LISTS_H
#define WW_SERVER_STORE_LISTS_H

#include "core/base/json.h"

typedef struct {
    int limit, offset;
} ww_page;

/* Returns {name: rows, more}. The rows were listed with a limit of one more than the page's size,
 * so an extra row shows that there is another page. Takes `rows`, and returns NULL for NULL. */
json_t *ww_page_of(const char *name, json_t *rows, ww_page page);

/* Fails if `prefix` is ambiguous, which is when the rows that it chose differ in their `key`.
 * Accepts a NULL prefix. */
int ww_require_one(const json_t *rows, const char *key, const char *prefix, ww_err *err);

#endif
