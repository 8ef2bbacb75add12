/* Taking turns. However many clients are connected, only a few requests are worked on at once, and
 * that is what bounds the server's memory. */
#ifndef WW_SERVER_SERVICE_HTTP_TURNS_H
#define WW_SERVER_SERVICE_HTTP_TURNS_H

#include <semaphore.h>

#include "server/service/http/route.h"

typedef struct {
    sem_t of_work[WW_WORK_COUNT];
    /* Reports can take seconds, so a job with the token does not queue behind other people's, and
     * neither does anybody behind the files that strangers bring. */
    sem_t of_token_reports, of_strangers_runs;
} ww_turns;

void ww_turns_init(ww_turns *turns);

/* Waits: to write as long as it takes, and otherwise up to a limit, after which it returns 503.
 * After 0, pass `turn` to ww_turn_end. */
int ww_turn_begin(ww_turns *turns, const ww_route *route, ww_access access, sem_t **turn,
                  ww_err *err);
void ww_turn_end(sem_t *turn);

#endif
