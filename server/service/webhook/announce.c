#include "server/service/webhook/announce.h"

#include <stdlib.h>

#include "server/judge/analysis/analyse.h"
#include "server/service/webhook/message.h"
#include "server/store/lateness.h"
#include "server/store/notices.h"

enum {
    LISTED_CHANGES = 5
};

/* A group is announced once, even if a later shard or another GPU adds to it. */
static bool is_news(const json_t *group)
{
    return !ww_json_flag(group, "known") && ww_json_real(group, "age_days") <= WW_NEWS_DAYS;
}

/* Takes the message. */
static int add_notice(ww_db *db, char *message, ww_err *err)
{
    int rc = ww_db_add_notice(db, message, err);

    free(message);
    return rc;
}

static int announce_group(ww_db *db, const json_t *group, const char *dashboard, ww_err *err)
{
    json_t *worst = ww_db_list_worst_unannounced(
        db, ww_json_member(group, "commit"), ww_json_member(group, "cause"), LISTED_CHANGES, err);
    int rc = worst ? add_notice(db, ww_message_of_group(group, worst, dashboard), err) : -1;

    json_decref(worst);
    return rc;
}

static int announce_all(ww_db *db, const char *dashboard, int *count, ww_err *err)
{
    json_t *groups = ww_analyse(db, err) ? NULL : ww_db_list_unannounced(db, err), *group;
    int rc = groups ? 0 : -1;
    size_t i, news = 0;

    json_array_foreach (groups, i, group)
        if (!rc && is_news(group) && ++news <= WW_GROUPS_AT_ONCE)
            rc = announce_group(db, group, dashboard, err);
    if (!rc && news > WW_GROUPS_AT_ONCE)
        rc = add_notice(db, ww_message_of_others(news - WW_GROUPS_AT_ONCE, dashboard), err);
    json_decref(groups);
    *count = (int)news;
    return rc ? -1 : ww_db_mark_all_announced(db, err);
}

/* Most of the time there is nothing to announce, and a look without the write lock shows that. */
int ww_announce(ww_db *db, const char *dashboard, ww_err *err)
{
    if (ww_begin_analysed_read(db, err))
        return -1;
    json_t *groups = ww_end_read(db, ww_db_list_unannounced(db, err), err);
    size_t count = json_array_size(groups);
    int rc = groups ? 0 : -1, news = 0;

    json_decref(groups);
    if (!count)
        return rc;
    if (ww_db_begin_write(db, err) || ww_db_end(db, announce_all(db, dashboard, &news, err), err))
        return -1;
    return news;
}

static int announce_late(ww_db *db, const json_t *late, const char *dashboard, ww_err *err)
{
    if (ww_db_begin_write(db, err))
        return -1;
    int rc = add_notice(db, ww_message_of_late_device(late, dashboard), err);
    return ww_db_end(db, rc ? rc : ww_db_mark_late_device(db, late, err), err);
}

int ww_announce_late_devices(ww_db *db, const char *dashboard, ww_err *err)
{
    if (ww_begin_analysed_read(db, err))
        return -1;
    json_t *devices = ww_end_read(db, ww_db_list_late_devices(db, err), err), *late;
    int rc = devices ? 0 : -1;
    size_t i;

    json_array_foreach (devices, i, late)
        if (!rc && ww_json_flag(late, "is_news"))
            rc = announce_late(db, late, dashboard, err);
    json_decref(devices);
    return rc;
}
