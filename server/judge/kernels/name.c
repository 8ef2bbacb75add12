#include "server/judge/kernels/name.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/text.h"

enum {
    LONGEST_NAME = 80
};

typedef struct {
    const char *start;
    size_t length;
} span;

/* A kernel is never a member of a class, so in the Itanium ABI its name is a list of identifiers,
 * each after its length, and the last is its own. "B" marks one as an ABI tag. */
static span last_identifier(const char *at)
{
    bool is_nested = *at == 'N';
    span last = {0};

    for (at += is_nested; is_nested || !last.start;) {
        at += ww_starts_with(at, "St") ? 2 : *at == 'L';
        bool is_tag = *at == 'B';
        char *start;

        if (!isdigit((unsigned char)at[is_tag]))
            break;
        size_t length = strtoul(at + is_tag, &start, 10);
        if (strnlen(start, length) < length)
            break;
        if (!is_tag)
            last = (span){start, length};
        at = start + length;
    }
    return last;
}

/* As in "void ns::(anonymous namespace)::kernel<int>(int*)". */
static span unqualified(const char *name)
{
    static const char anonymous[] = "(anonymous namespace)::";
    const char *at = name + (ww_starts_with(name, "void ") ? strlen("void ") : 0), *start = at;

    while (*at && (!strchr("<(", *at) || ww_starts_with(at, anonymous))) {
        at += *at == '(' ? strlen(anonymous) : 1;
        start = at[-1] == ':' ? at : start;
    }
    return (span){start, (size_t)(at - start)};
}

char *ww_kernel_short_name(const char *name)
{
    /* Under separate compilation, nvcc puts the file's name before that of a static kernel. */
    const char *mangled = strstr(name, "_Z");
    span own = mangled && (mangled == name || ww_starts_with(name, "__nv_static_"))
                   ? last_identifier(mangled + 2)
                   : unqualified(name);
    ww_buf text = {0};

    ww_buf_add(&text, own.length ? own.start : name, own.length ? own.length : strlen(name));
    ww_buf_shorten(&text, LONGEST_NAME);
    return ww_buf_take(&text);
}
