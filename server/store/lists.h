/* The JSON arrays that the store's functions list. */
#ifndef WW_SERVER_STORE_LISTS_H
#define WW_SERVER_STORE_LISTS_H

#include "core/base/json.h"

typedef struct {
    int limit, offset;
} ww_page;

/* Makes {name: rows, more} of rows that were listed with a limit of one more than the page's: the
 * extra row tells whether there is another page. Takes `rows`; NULL for NULL. */
json_t *ww_page_of(const char *name, json_t *rows, ww_page page);

/* Fails unless the rows, which `prefix` chose by their `key`, agree on it. Accepts a NULL prefix.
 */
int ww_require_one(const json_t *rows, const char *key, const char *prefix, ww_err *err);

#endif
