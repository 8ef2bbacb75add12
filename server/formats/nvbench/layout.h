/* nvbench has written its JSON in three layouts. Their lists are arrays of named entries, objects
 * keyed by name, or null when empty; these functions read them all alike. Errors are a reader's
 * (core/base/json_fields.h). */
#ifndef WW_SERVER_FORMATS_NVBENCH_LAYOUT_H
#define WW_SERVER_FORMATS_NVBENCH_LAYOUT_H

#include <jansson.h>

#include <warpwatch/error.h>

/* `name` is the entry's key, tag or name; "" where it has none. */
typedef int ww_nvbench_visitor(const char *name, const json_t *entry, void *context, ww_err *err);

/* Visits each entry of the list that `object` has under `key`. */
int ww_nvbench_each(const json_t *object, const char *key, ww_nvbench_visitor *visit, void *context,
                    ww_err *err);

/* The value of a summary's datum, such as "value" or "filename"; NULL if it has none. */
const json_t *ww_nvbench_datum(const json_t *summary, const char *name);

#endif
