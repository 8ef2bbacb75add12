/* Dates as people and spreadsheets write them: 2021-03-14, 2021/03/14 09:30, 14 Mar 2021,
 * 14.03.2021, 3/14/2021 9:30 PM. */
#ifndef WW_SERVER_FORMATS_DATES_H
#define WW_SERVER_FORMATS_DATES_H

#include "core/base/text.h"

/* What the dates of one column show about those with slashes. Start from zero. */
typedef struct {
    bool day_first, month_first;
} ww_date_order;

/* Learns from a date that can be read in only one order, such as 14/03/2021. Accepts NULL. */
void ww_date_order_learn(ww_date_order *order, const char *text);

/* Returns the moment as ww_run.started_at, for the caller to free. A time without a zone is UTC.
 * NULL if the text is no date, or is one such as 01/02/2024 whose order the column does not show.
 */
char *ww_date_read(const char *text, ww_date_order order, ww_err *err);

#endif
