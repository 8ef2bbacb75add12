/* A webhook's messages: JSON whose "text" is in Slack's markup. Users' text stays text in it. Each
 * function returns a string for the caller to free. `dashboard` is the URL for links, or NULL. */
#ifndef WW_SERVER_SERVICE_WEBHOOK_MESSAGE_H
#define WW_SERVER_SERVICE_WEBHOOK_MESSAGE_H

#include "core/base/json.h"

/* Of a group and its worst changes, as server/store/notices.h lists them. */
char *ww_message_of_group(const json_t *group, const json_t *worst, const char *dashboard);

/* Of groups that were too many to get a message each. */
char *ww_message_of_others(size_t groups, const char *dashboard);

/* Of an entry of ww_db_list_late_devices. */
char *ww_message_of_late_device(const json_t *late, const char *dashboard);

#endif
