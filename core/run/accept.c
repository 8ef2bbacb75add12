#include "core/run/accept.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "core/base/alloc.h"
#include "core/run/run.h"

enum {
    MOST_LINES = 1000
};

/* People quote a pattern as they would in a shell. */
static char *unquoted(const char *text, size_t length)
{
    char *bare = ww_trimmed(text, length);
    size_t size = strlen(bare);

    if (size < 2 || !strchr("'\"`", *bare) || bare[size - 1] != *bare)
        return bare;
    char *inner = ww_strndup(bare + 1, size - 2);
    free(bare);
    return inner;
}

#define AFTER_LIMIT " \t\r,:;-"

/* These two return what follows the word or the limit, or NULL if `text` does not begin with it. */
static const char *skip_word(const char *text, const char *word)
{
    return ww_starts_with(text, word) && strchr(AFTER_LIMIT, text[strlen(word)])
               ? text + strlen(word)
               : NULL;
}

static const char *read_limit(const char *text, ww_acceptance *acceptance)
{
    const char *digits = text + (*text == '+'), *rest;
    const char *end = digits + strspn(digits, "0123456789."), *sign = end + strspn(end, " ");
    char *number = ww_strndup(digits, (size_t)(end - digits));
    double percent;
    bool is_percentage = *sign == '%' && ww_parse_real(number, &percent);

    free(number);
    *acceptance = (ww_acceptance){.limit = is_percentage ? percent / 100 : WW_ANY_SIZE};
    if (is_percentage)
        return sign + 1;
    acceptance->missing = (rest = skip_word(text, "missing"));
    return rest ? rest : skip_word(text, "any");
}

/* A benchmark's name may hold spaces, so the pattern is all that precedes the first limit. */
bool ww_acceptance_parse(const char *text, ww_acceptance *acceptance)
{
    text += strspn(text, " \t");
    for (const char *gap = strpbrk(text, " \t"); gap; gap = strpbrk(gap + 1, " \t")) {
        const char *reason = read_limit(gap + 1, acceptance);

        if (reason) {
            reason += strspn(reason, AFTER_LIMIT);
            acceptance->pattern = unquoted(text, (size_t)(gap - text));
            acceptance->reason = ww_trimmed(reason, strlen(reason));
            return true;
        }
    }
    return false;
}

void ww_acceptance_free(ww_acceptance *acceptance)
{
    free(acceptance->pattern);
    free(acceptance->reason);
    *acceptance = (ww_acceptance){0};
}

static bool is_valid(const char *text)
{
    ww_acceptance acceptance = {0};
    bool valid = text && strlen(text) <= WW_MAX_NAME && ww_acceptance_parse(text, &acceptance);

    ww_acceptance_free(&acceptance);
    return valid;
}

static size_t count_lines(const json_t *accepts)
{
    const char *sha;
    json_t *lines;
    size_t count = 0;

    json_object_foreach ((json_t *)accepts, sha, lines)
        count += json_array_size(lines);
    return count;
}

/* Any line counts, not only one of the last paragraph, since a squashed merge strings the messages
 * of its commits together. */
void ww_accepts_add(json_t **accepts, const char *sha, const char *message)
{
    ww_strings lines = {0};

    ww_split(message ? message : "", '\n', &lines);
    for (size_t i = 0; sha && i < lines.count; i++) {
        if (strncasecmp(lines.at[i], WW_ACCEPT_KEY, strlen(WW_ACCEPT_KEY)) != 0)
            continue;
        const char *text = lines.at[i] + strlen(WW_ACCEPT_KEY);
        if (!is_valid(text) || count_lines(*accepts) == MOST_LINES)
            continue;
        if (!*accepts)
            *accepts = json_object();
        if (!json_object_get(*accepts, sha))
            json_object_set_new(*accepts, sha, json_array());
        json_array_append_new(json_object_get(*accepts, sha),
                              ww_json_text(text + strspn(text, " \t")));
    }
    ww_strings_free(&lines);
}

int ww_accepts_check(const json_t *accepts, ww_err *err)
{
    const char *sha;
    json_t *lines;

    if (count_lines(accepts) > MOST_LINES)
        return WW_FAIL(err, "commit.accepts: there are more lines than the limit of %d",
                       MOST_LINES);
    json_object_foreach ((json_t *)accepts, sha, lines) {
        bool valid = json_is_array(lines);

        for (size_t i = 0; i < json_array_size(lines); i++)
            valid &= is_valid(json_string_value(json_array_get(lines, i)));
        if (!valid)
            return WW_FAIL(
                err,
                "commit.accepts.%.80s: expected a list of lines such as \"rle_* 30%% the reason\"",
                sha);
    }
    return 0;
}
