#include "server/service/http/tokens.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/file.h"
#include "core/base/utf8.h"
#include "server/protocol/token.h"

enum {
    LARGEST_FILE = 1 << 20
};

const char *const ww_right_names[] = {"read", "push", "triage"};

/* 0 for a list with an unknown word, which is not quoted because it may be a misplaced token. */
static unsigned parse_rights(const char *list)
{
    unsigned rights = WW_RIGHT_READ;
    ww_strings words = {0};
    ww_err ignored;

    ww_split(list, ',', &words);
    for (size_t i = 0; i < words.count && rights; i++) {
        int bit = ww_find_name("right", words.at[i], ww_right_names, WW_RIGHT_COUNT,
                               sizeof *ww_right_names, &ignored);

        rights = bit < 0 ? 0 : rights | 1U << bit;
    }
    ww_strings_free(&words);
    return rights;
}

typedef struct {
    const char *given;
    ww_client *client;
    ww_strings seen; /* the tokens of the earlier lines */
} search;

/* Cuts the line into its words. */
static int read_line(char *line, search *wanted, ww_err *err)
{
    char *rest, *name = strtok_r(line, " \t", &rest), *list = strtok_r(NULL, " \t", &rest);
    char *secret = strtok_r(NULL, " \t", &rest), *more = strtok_r(NULL, " \t", &rest);
    char *clean = NULL;

    if (!name || *name == '#')
        return 0;
    unsigned rights = secret && (!more || *more == '#') ? parse_rights(list) : 0;
    if (!rights)
        return WW_FAIL(
            err, "expected NAME RIGHTS TOKEN, where RIGHTS is read, push, triage or push,triage");
    if (strlen(name) > WW_LONGEST_TOKEN_NAME || !ww_utf8_valid(name))
        return WW_FAIL(err, "a name must be UTF-8 text of at most %d bytes", WW_LONGEST_TOKEN_NAME);
    if (ww_strings_contain(&wanted->seen, secret))
        return WW_FAIL(err, "an earlier line has the same token");
    int rc = ww_token_clean(secret, &clean, err);
    ww_strings_add(&wanted->seen, secret);
    if (!rc && ww_token_matches(wanted->given, secret)) {
        wanted->client->rights = rights;
        snprintf(wanted->client->name, sizeof wanted->client->name, "%s", name);
    }
    free(clean);
    return rc;
}

static int search_file(const char *path, const char *given, ww_client *client, ww_err *err)
{
    search wanted = {given, client};
    ww_strings lines = {0};
    ww_buf bytes = {0};
    int rc =
        ww_file_read(path, LARGEST_FILE, &bytes, err) || ww_convert_to_utf8(&bytes, err) ? -1 : 0;

    ww_split(rc ? "" : ww_buf_text(&bytes), '\n', &lines);
    for (size_t i = 0; i < lines.count; i++) {
        ww_err fault;

        if (read_line(lines.at[i], &wanted, &fault) && !rc)
            rc = WW_FAIL(err, "cannot use '%s': line %zu: %s", path, i + 1, fault.message);
    }
    ww_strings_free(&wanted.seen);
    ww_strings_free(&lines);
    ww_buf_free(&bytes);
    return rc;
}

int ww_tokens_check_file(const char *path, ww_err *err)
{
    return search_file(path, NULL, &(ww_client){0}, err);
}

int ww_tokens_identify(const ww_tokens *tokens, const char *given, ww_client *client, ww_err *err)
{
    *client = (ww_client){0};
    for (size_t i = 0; i < tokens->readers.count; i++)
        if (ww_token_matches(given, tokens->readers.at[i]))
            client->rights = WW_RIGHT_READ;
    for (size_t i = 0; i < tokens->writers.count; i++)
        if (ww_token_matches(given, tokens->writers.at[i]))
            client->rights = WW_RIGHT_READ | WW_RIGHT_PUSH | WW_RIGHT_TRIAGE;
    return given && tokens->file ? search_file(tokens->file, given, client, err) : 0;
}
