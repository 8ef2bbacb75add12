/* The secret that lets a client write. No message ever quotes it. */
#ifndef WW_SERVER_PROTOCOL_TOKEN_H
#define WW_SERVER_PROTOCOL_TOKEN_H

#include <stdbool.h>

#include <warpwatch/error.h>

/* Sets `token`, for the caller to free, to `given` without the white space that files and CI
 * secrets tend to have around it; NULL stays NULL. Fails unless it fits into a header. */
int ww_token_clean(const char *given, char **token, ww_err *err);

/* False if either is NULL. Its time depends on the length of `given` alone. */
bool ww_token_matches(const char *given, const char *token);

#endif
