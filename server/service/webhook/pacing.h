/* Decides when to look for new regressions. Shards arrive one after another and should be announced
 * together, so it waits until the writes pause. A history that is pushed file by file would still
 * cause a message at every pause. After a few messages in one burst of writes, it therefore waits
 * for the burst to end. */
#ifndef WW_SERVER_SERVICE_WEBHOOK_PACING_H
#define WW_SERVER_SERVICE_WEBHOOK_PACING_H

#include <stdbool.h>

/* In seconds. A zeroed one has seen no write. */
typedef struct {
    int quiet;           /* since the last write */
    int waiting;         /* since the first write that has not been looked at; 0 for none */
    int looks_with_news; /* in this burst of writes */
} ww_pacing;

/* Call it once a second. Returns whether it is time to look, until that has been done. */
bool ww_pacing_tick(ww_pacing *pacing, bool written);
void ww_pacing_looked(ww_pacing *pacing, bool found_news);

#endif
