/* The tokens that a server accepts: those of its options, and the named ones of --tokens. */
#ifndef WW_SERVER_SERVICE_HTTP_TOKENS_H
#define WW_SERVER_SERVICE_HTTP_TOKENS_H

#include "core/base/text.h"

/* A client has any of these bits, and a route needs one of them or none. */
typedef enum {
    WW_RIGHT_NONE = 0,
    WW_RIGHT_READ = 1,   /* every token has it, and so has everyone unless the server is private */
    WW_RIGHT_PUSH = 2,   /* to store runs */
    WW_RIGHT_TRIAGE = 4, /* to triage, exclude, delete and rename */
} ww_right;

enum {
    WW_RIGHT_COUNT = 3,
    WW_LONGEST_TOKEN_NAME = 64,
};

extern const char *const ww_right_names[WW_RIGHT_COUNT]; /* from the lowest bit */

typedef struct {
    ww_strings writers, readers; /* without names; the first have every right */
    const char *file;            /* or NULL */
} ww_tokens;

typedef struct {
    unsigned rights;
    char name[WW_LONGEST_TOKEN_NAME + 1]; /* empty unless the token is from the file */
} ww_client;

/* Anyone might be a client that can only read, so those share tighter limits. */
static inline bool ww_may_write(const ww_client *client)
{
    return client->rights & (WW_RIGHT_PUSH | WW_RIGHT_TRIAGE);
}

/* Fails if the file cannot be read, or with its first faulty line. No message quotes a token. */
int ww_tokens_check_file(const char *path, ww_err *err);

/* Finds who has the token `given`, which may be NULL. The file is read anew each time, so an edit
 * takes effect at once. On a fault in it this fails, but the sound lines still count. */
int ww_tokens_identify(const ww_tokens *tokens, const char *given, ww_client *client, ww_err *err);

static inline bool ww_tokens_allow_writing(const ww_tokens *tokens)
{
    return tokens->writers.count || tokens->file;
}

#endif
