/* Takes a job's runs to the database or the server. Each is first written to an outbox, from which
 * a later job delivers it if this one cannot. */
#ifndef WW_SERVER_DRIVE_NIGHT_DELIVERY_H
#define WW_SERVER_DRIVE_NIGHT_DELIVERY_H

#include "server/client/outbox.h"

typedef struct {
    const ww_source *source;
    char *outbox;
    bool is_temporary;  /* the usual outbox cannot be written */
    ww_strings waiting; /* this job's files there */
    size_t stored;      /* of the job's runs, which are stored in order */
    bool has_refused;   /* the outbox also has files of this job that the history refused */
    bool is_down;       /* a quick attempt has failed, so no other is made */
} ww_delivery;

/* The caller closes it either way. */
int ww_delivery_open(const ww_source *source, ww_delivery *delivery, ww_err *err);

/* Keeps the job's runs from `first` on, and tries once to store what waits. An outage only warns.
 * It fails if the history refuses these runs, which the caller must then take out of `runs`, so
 * that they do not hold up the others. They stay in the outbox. */
int ww_delivery_add(ww_delivery *delivery, const ww_runs *runs, size_t first, ww_err *err);

/* Stores what waits, with retries, and then what earlier jobs left. */
int ww_delivery_flush(ww_delivery *delivery, const ww_runs *runs, ww_err *err);

void ww_delivery_close(ww_delivery *delivery);

#endif
