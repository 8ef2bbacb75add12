/* Decides which regressions to announce. */
#ifndef WW_SERVER_SERVICE_WEBHOOK_ANNOUNCE_H
#define WW_SERVER_SERVICE_WEBHOOK_ANNOUNCE_H

#include "core/db/db.h"

enum {
    WW_NEWS_DAYS = 60,     /* before main's newest commit; what is older is history */
    WW_GROUPS_AT_ONCE = 5, /* more than these share one message */
};

/* Brings the analysis up to date, and stores a notice for each new group of confirmed regressions,
 * together with the fact that it is announced. `dashboard` is as in message.h. Returns the number
 * of those groups, or -1. */
int ww_announce(ww_db *db, const char *dashboard, ww_err *err);

/* Likewise for the devices that have become late. Returns 0 or -1. */
int ww_announce_late_devices(ww_db *db, const char *dashboard, ww_err *err);

#endif
