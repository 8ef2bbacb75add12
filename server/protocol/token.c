#include "server/protocol/token.h"

#include <string.h>

#include "core/base/text.h"

enum {
    MAX_TOKEN = 1024
};

int ww_token_clean(const char *given, char **token, ww_err *err)
{
    *token = given ? ww_trimmed(given, strlen(given)) : NULL;
    if (!given)
        return 0;
    bool fits = **token && strlen(*token) <= MAX_TOKEN;
    for (const char *c = *token; *c; c++)
        fits &= *c > ' ' && *c <= '~';
    return fits
               ? 0
               : WW_FAIL(err, "a token must be 1 to %d ASCII characters without spaces", MAX_TOKEN);
}

bool ww_token_matches(const char *given, const char *token)
{
    if (!given || !token)
        return false;
    /* The token's end is compared like any other byte, and never passed. */
    volatile unsigned difference = 0;
    size_t i = 0;
    do {
        difference |= (unsigned char)(*given ^ token[i]);
        i += token[i] != '\0';
    } while (*given++);
    return !difference;
}
