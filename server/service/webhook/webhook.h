/* A thread that watches the database, whoever writes to it, and posts each new group of confirmed
 * regressions to a URL. A message waits in the database until the receiver has taken it. */
#ifndef WW_SERVER_SERVICE_WEBHOOK_WEBHOOK_H
#define WW_SERVER_SERVICE_WEBHOOK_WEBHOOK_H

#include "core/db/db.h"

typedef struct {
    const char *url;                                      /* a secret, which no message quotes */
    const char *dashboard;                                /* the URL for links, or NULL */
    void (*report)(const char *format, ...) WW_PRINTF(1); /* hears of failures */
} ww_webhook_settings;

typedef struct ww_webhook ww_webhook;

/* It has `db` to itself until it is stopped. */
ww_webhook *ww_webhook_start(ww_db *db, const ww_webhook_settings *settings, ww_err *err);

/* Accepts NULL. A message that is under way gets a few seconds more, so that it is not sent twice.
 */
void ww_webhook_stop(ww_webhook *webhook);

#endif
