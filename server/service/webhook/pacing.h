/* When to look for news. Shards come one after another and should be told of together, so a look
 * waits until the writes pause. History that is pushed file by file would still make news at every
 * pause, so once there has been news a few times in one spell of writes, it waits for that to end.
 */
#ifndef WW_SERVER_SERVICE_WEBHOOK_PACING_H
#define WW_SERVER_SERVICE_WEBHOOK_PACING_H

#include <stdbool.h>

/* In seconds. A zeroed one has seen no write. */
typedef struct {
    int quiet;           /* since the last write */
    int waiting;         /* since the first write that has not been looked at; 0 for none */
    int looks_with_news; /* in this spell */
} ww_pacing;

/* Call it once a second. Returns whether it is time to look, until that has been done. */
bool ww_pacing_tick(ww_pacing *pacing, bool written);
void ww_pacing_looked(ww_pacing *pacing, bool found_news);

#endif
