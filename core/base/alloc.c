#include "core/base/alloc.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void *or_abort(void *memory)
{
    if (!memory) {
        fputs("warpwatch: out of memory\n", stderr);
        abort();
    }
    return memory;
}

void *ww_alloc(size_t count, size_t size)
{
    return or_abort(calloc(WW_MAX(count, 1), size));
}

void *ww_realloc(void *memory, size_t count, size_t size)
{
    return or_abort(reallocarray(memory, WW_MAX(count, 1), size));
}

char *ww_strdup(const char *text)
{
    return text ? or_abort(strdup(text)) : NULL;
}

char *ww_strndup(const char *text, size_t length)
{
    return or_abort(strndup(text, length));
}

void *ww_grow(void *elements, size_t count, size_t size)
{
    /* The capacity is the count rounded up to a power of two. */
    if ((count & (count - 1)) == 0)
        elements = ww_realloc(elements, 2 * count, size);
    memset((char *)elements + count * size, 0, size);
    return elements;
}
