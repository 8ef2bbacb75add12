/* Moments as text. They are kept in UTC to the second, as 2026-03-01T02:00:00Z, so that they sort
 * as strings. */
#ifndef WW_CORE_BASE_TIMESTAMP_H
#define WW_CORE_BASE_TIMESTAMP_H

#include <time.h>

#include <warpwatch/error.h>

/* For the caller to free; NULL outside the years 1000 to 9999. */
char *ww_timestamp_format(time_t moment);

/* Reads RFC 3339, and the spellings of `date` and `git log` that have a space for the T or before
 * the offset. Drops fractions of a second. A time without a zone is refused, not guessed. */
int ww_timestamp_parse(const char *text, time_t *moment, ww_err *err);

/* Also reads a bare day, and a time without a zone as UTC, for sources that record no more. Returns
 * the moment as ww_timestamp_format does, or NULL. */
char *ww_timestamp_assuming_utc(const char *text);

/* For the ends of a range: sets `bound` to a day as it is, or to a moment in UTC, for the caller to
 * free. NULL leaves it alone. */
int ww_timestamp_parse_bound(const char *text, char **bound, ww_err *err);

#endif
