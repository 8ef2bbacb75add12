#include "server/service/webhook/webhook.h"

#include <pthread.h>
#include <semaphore.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "core/base/alloc.h"
#include "core/base/deadline.h"
#include "server/client/http.h"
#include "server/service/webhook/announce.h"
#include "server/service/webhook/pacing.h"
#include "server/store/notices.h"

/* The thread wakes once a second, and counts time in those ticks. */
enum {
    LONGEST_PAUSE_TICKS = 600,
    LATENESS_TICKS = 60,
    SILENT_SECONDS = 30,
    STOP_SECONDS = 3,
};

typedef struct {
    int length, left;
} pause_state;

struct ww_webhook {
    ww_db *db;
    ww_webhook_settings settings;
    pthread_t thread;
    sem_t stop;
    atomic_bool stopping, give_up;

    int64_t version, idle_ticks;
    ww_pacing pacing;
    pause_state looking, sending;
    int64_t refused; /* the notice to resume after, so that one bad message holds up no other */
    int64_t taken;   /* one that the receiver has, but that could not be removed yet */
};

static bool is_paused(pause_state *pause)
{
    return pause->left && --pause->left;
}

static void pause_after_failure(const ww_webhook *webhook, pause_state *pause, int at_least,
                                const ww_err *err)
{
    pause->length = WW_MIN(WW_MAX(2 * pause->length, WW_MAX(at_least, 1)), LONGEST_PAUSE_TICKS);
    pause->left = pause->length;
    webhook->settings.report("webhook: %s; trying again in %d s", err->message, pause->length);
}

static int look_for_news(ww_webhook *webhook, ww_err *err)
{
    int64_t before = webhook->version;

    if (ww_db_data_version(webhook->db, &webhook->version, err))
        return -1;
    /* A device becomes late while nothing is written, so that needs a look of its own. */
    if (!ww_pacing_tick(&webhook->pacing, webhook->version != before))
        return webhook->pacing.waiting || ++webhook->idle_ticks % LATENESS_TICKS
                   ? 0
                   : ww_announce_late_devices(webhook->db, webhook->settings.dashboard, err);
    int news = ww_announce(webhook->db, webhook->settings.dashboard, err);
    if (news < 0 || ww_announce_late_devices(webhook->db, webhook->settings.dashboard, err))
        return -1;
    ww_pacing_looked(&webhook->pacing, news > 0);
    webhook->looking.length = 0;
    return 0;
}

static int post(ww_webhook *webhook, int64_t id, const ww_buf *body, int *retry_after, ww_err *err)
{
    const ww_http_request request = {webhook->settings.url, .json = body,
                                     .silent_seconds = SILENT_SECONDS,
                                     .give_up = &webhook->give_up};
    ww_http_reply reply;
    int rc = ww_http_send(&request, &reply, err);

    if (!rc && reply.status / 100 != 2)
        rc = WW_FAIL(err, "the receiver answered %d", reply.status);
    webhook->refused = rc && !reply.is_transient ? id : 0;
    *retry_after = reply.retry_after;
    ww_http_reply_free(&reply);
    return rc;
}

/* Returns 1 after sending one, 0 if none waits, or -1. */
static int send_next(ww_webhook *webhook, int *retry_after, ww_err *err)
{
    ww_buf body = {0};
    int64_t id = webhook->taken ? webhook->taken : webhook->refused;
    bool failed = !webhook->taken && (ww_db_next_notice(webhook->db, &id, &body, err) ||
                                      (id && post(webhook, id, &body, retry_after, err)));

    ww_buf_free(&body);
    if (failed || !id)
        return failed ? -1 : 0;
    webhook->taken = id;
    if (ww_db_remove_notice(webhook->db, id, err))
        return -1;
    webhook->taken = webhook->sending.length = 0;
    return 1;
}

static void tick(ww_webhook *webhook)
{
    int sent = !is_paused(&webhook->sending), retry_after = 0;
    ww_err err;

    if (!is_paused(&webhook->looking) && look_for_news(webhook, &err))
        pause_after_failure(webhook, &webhook->looking, 0, &err);
    while (sent > 0 && !webhook->stopping)
        sent = send_next(webhook, &retry_after, &err);
    if (sent < 0 && !webhook->stopping)
        pause_after_failure(webhook, &webhook->sending, retry_after, &err);
}

static void *keep_watch(void *context)
{
    ww_webhook *webhook = context;
    struct timespec next;

    do {
        tick(webhook);
        next = ww_deadline(1);
    } while (sem_timedwait(&webhook->stop, &next));
    return NULL;
}

ww_webhook *ww_webhook_start(ww_db *db, const ww_webhook_settings *settings, ww_err *err)
{
    ww_webhook *webhook = ww_alloc(1, sizeof *webhook);

    /* What was written while no server ran counts as a write. */
    *webhook = (ww_webhook){db, *settings, .version = -1};
    sem_init(&webhook->stop, 0, 0);
    int problem = pthread_create(&webhook->thread, NULL, keep_watch, webhook);
    if (!problem)
        return webhook;
    free(webhook);
    ww_err_set(err, WW_ERR_FAILED, "cannot start the webhook: %s", strerror(problem));
    return NULL;
}

void ww_webhook_stop(ww_webhook *webhook)
{
    struct timespec deadline = ww_deadline(STOP_SECONDS);

    if (!webhook)
        return;
    webhook->stopping = true;
    sem_post(&webhook->stop);
    if (pthread_timedjoin_np(webhook->thread, NULL, &deadline)) {
        webhook->give_up = true;
        pthread_join(webhook->thread, NULL);
    }
    free(webhook);
}
