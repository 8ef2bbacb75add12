/* Files compiled into the program by ww_embed (cmake/Embed.cmake). */
#ifndef WW_CORE_BASE_EMBED_H
#define WW_CORE_BASE_EMBED_H

#include <stddef.h>

/* A table ends with a zeroed row. */
typedef struct {
    const char *name;
    const char *data; /* followed by a NUL */
    size_t size;
} ww_embedded;

/* NULL when the table has no such file. */
const ww_embedded *ww_embedded_find(const ww_embedded *table, const char *name);

#endif
