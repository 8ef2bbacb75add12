#include "server/service/http/turns.h"

#include <errno.h>
#include <time.h>
#include <unistd.h>

#include "core/base/deadline.h"
#include "server/protocol/limits.h"

static const unsigned at_once[WW_WORK_COUNT] = {
    [WW_WORK_BROWSING] = 4,
    [WW_WORK_WRITING] = 1,
    [WW_WORK_REPORTING] = 1,
    [WW_WORK_QUERYING] = 4,
};

void ww_turns_init(ww_turns *turns)
{
    for (size_t i = 0; i < WW_WORK_COUNT; i++)
        sem_init(&turns->of_work[i], 0, at_once[i]);
    sem_init(&turns->of_token_reports, 0, 1);
    sem_init(&turns->of_strangers_runs, 0, 1);
}

static sem_t *queue_for(ww_turns *turns, const ww_route *route, ww_access access)
{
    if (route->work == WW_WORK_REPORTING && access == WW_ACCESS_WRITE)
        return &turns->of_token_reports;
    if (route->work == WW_WORK_REPORTING && route->takes_runs)
        return &turns->of_strangers_runs;
    return &turns->of_work[route->work];
}

int ww_turn_begin(ww_turns *turns, const ww_route *route, ww_access access, sem_t **turn,
                  ww_err *err)
{
    struct timespec deadline = ww_deadline(CLOCK_MONOTONIC, WW_TURN_SECONDS);

    *turn = NULL;
    if (route->access == WW_ACCESS_PUBLIC) /* a busy server is still a healthy one */
        return 0;
    *turn = queue_for(turns, route, access);
    if (TEMP_FAILURE_RETRY(route->work == WW_WORK_WRITING
                               ? sem_wait(*turn)
                               : sem_clockwait(*turn, CLOCK_MONOTONIC, &deadline)))
        return WW_REFUSE(err, MHD_HTTP_SERVICE_UNAVAILABLE,
                         "the server is busy: other requests kept this one waiting for %d s",
                         WW_TURN_SECONDS);
    return 0;
}

void ww_turn_end(sem_t *turn)
{
    if (turn)
        sem_post(turn);
}
