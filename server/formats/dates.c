#include "server/formats/dates.h"

#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/timestamp.h"

/* A year of two digits is tried first, since %Y would take "21" for the year 21. */
static const char *const plain_days[] = {
    "%d.%m.%y", "%d.%m.%Y", "%d %b %y", "%d %b %Y", "%d-%b-%y",     "%d-%b-%Y",      "%b %d, %Y",
    "%b %d %Y", "%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%a, %d %b %Y", "%a, %b %d, %Y", NULL,
};
static const char *const day_first[] = {"%d/%m/%y", "%d/%m/%Y", "%d-%m-%Y", NULL};
static const char *const month_first[] = {"%m/%d/%y", "%m/%d/%Y", "%m-%d-%Y", NULL};

static const char *const times[] = {"%I:%M:%S %p", "%I:%M %p", "%H:%M:%S", "%H:%M", ""};

/* Spells the moment as in RFC 3339, whose reader checks the day and reads the fraction and zone. */
static char *with_time(const struct tm *day, const char *text)
{
    for (size_t i = 0; i < WW_COUNT(times); i++) {
        struct tm fields = *day;
        const char *rest = strptime(text, times[i], &fields);

        if (!rest || (!*times[i] && *rest))
            continue;
        char *spelt =
            ww_format("%04d-%02d-%02dT%02d:%02d:%02d%s", day->tm_year + 1900, day->tm_mon + 1,
                      day->tm_mday, fields.tm_hour, fields.tm_min, fields.tm_sec,
                      strcmp(rest, " UTC") && strcmp(rest, " GMT") ? rest : "");
        char *moment = ww_timestamp_assuming_utc(spelt);

        free(spelt);
        return moment;
    }
    return NULL;
}

static char *read_as(const char *const *formats, const char *text)
{
    char *moment = NULL;

    for (; *formats && !moment; formats++) {
        struct tm day = {0};
        const char *rest = strptime(text, *formats, &day);

        if (rest && !isdigit((unsigned char)*rest))
            moment = with_time(&day, rest + strspn(rest, "T, "));
    }
    return moment;
}

void ww_date_order_learn(ww_date_order *order, const char *text)
{
    char *by_day = text ? read_as(day_first, text) : NULL;
    char *by_month = text ? read_as(month_first, text) : NULL;

    order->day_first |= by_day && !by_month;
    order->month_first |= by_month && !by_day;
    free(by_day);
    free(by_month);
}

char *ww_date_read(const char *text, ww_date_order order, ww_err *err)
{
    char *plain = read_as(plain_days, text);

    if (plain)
        return plain;
    char *by_day = read_as(day_first, text), *by_month = read_as(month_first, text), *moment = NULL;

    if (!by_day && !by_month)
        ww_err_set(err, WW_ERR_FAILED,
                   "'%.80s' is not a date such as 2026-03-01 or 2026-03-01 09:30", text);
    else if (!by_day || !by_month || !strcmp(by_day, by_month))
        moment = ww_strdup(by_day ? by_day : by_month);
    else if (order.day_first != order.month_first)
        moment = ww_strdup(order.day_first ? by_day : by_month);
    else
        ww_err_set(err, WW_ERR_FAILED,
                   "'%.80s' may be %.10s or %.10s; write it with the year first", text, by_day,
                   by_month);
    free(by_day);
    free(by_month);
    return moment;
}
