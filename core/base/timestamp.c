#include "core/base/timestamp.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/buf.h"

static bool has_four_digit_year(const struct tm *fields)
{
    return fields->tm_year >= 1000 - 1900 && fields->tm_year <= 9999 - 1900;
}

char *ww_timestamp_format(time_t moment)
{
    char text[sizeof "2026-03-01T02:00:00Z"];
    struct tm fields;

    if (!gmtime_r(&moment, &fields) || !has_four_digit_year(&fields))
        return NULL;
    strftime(text, sizeof text, "%Y-%m-%dT%H:%M:%SZ", &fields);
    return ww_strdup(text);
}

static int malformed(const char *text, ww_err *err)
{
    return WW_FAIL(err, "'%.80s' is not a time such as 2026-03-01T02:00:00Z", text);
}

int ww_timestamp_parse(const char *text, time_t *moment, ww_err *err)
{
    struct tm fields = {0};
    const char *rest = strptime(text, "%Y-%m-%d", &fields);

    rest = rest && *rest && strchr("Tt ", *rest) ? strptime(rest + 1, "%H:%M:%S", &fields) : NULL;
    if (!rest)
        return malformed(text, err);
    if (*rest == '.' || *rest == ',')
        rest += 1 + strspn(rest + 1, "0123456789");
    if (!*rest)
        return WW_FAIL(err, "'%.80s' has no time zone; add Z for UTC, or an offset such as +01:00",
                       text);
    rest = strptime(strcmp(rest, "z") ? rest : "Z", " %z", &fields);
    if (!rest || *rest)
        return malformed(text, err);

    /* timegm clears the offset, and turns 30 February into a day of March. */
    long offset = fields.tm_gmtoff;
    int day = fields.tm_mday;
    fields.tm_sec = WW_MIN(fields.tm_sec, 59);
    *moment = timegm(&fields) - offset;
    if (fields.tm_mday != day || !gmtime_r(moment, &fields) || !has_four_digit_year(&fields))
        return malformed(text, err);
    return 0;
}

char *ww_timestamp_assuming_utc(const char *text)
{
    static const char *const completions[] = {"", "Z", "T00:00:00Z"};

    for (size_t i = 0; i < WW_COUNT(completions); i++) {
        char *whole = ww_format("%s%s", text, completions[i]);
        time_t moment;
        ww_err ignored;
        int rc = ww_timestamp_parse(whole, &moment, &ignored);

        free(whole);
        if (!rc)
            return ww_timestamp_format(moment);
    }
    return NULL;
}

int ww_timestamp_parse_bound(const char *text, char **bound, ww_err *err)
{
    if (!text)
        return 0;
    bool is_day = strlen(text) == strlen("2026-03-01");
    char *spelt = ww_format("%s%s", text, is_day ? "T00:00:00Z" : "");
    time_t moment;

    if (!ww_timestamp_parse(spelt, &moment, err))
        *bound = is_day ? ww_strdup(text) : ww_timestamp_format(moment);
    free(spelt);
    if (!*bound)
        return WW_FAIL(err,
                       "'%.80s' is neither a day, such as 2026-03-01, nor a moment, such as "
                       "2026-03-01T02:00:00Z",
                       text);
    return 0;
}
