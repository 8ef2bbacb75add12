#include "core/base/embed.h"

#include <string.h>

const ww_embedded *ww_embedded_find(const ww_embedded *table, const char *name)
{
    for (; table->name; table++)
        if (!strcmp(table->name, name))
            return table;
    return NULL;
}
