/* What a database holds, as the JSON that docs/dashboard.md describes; NULL on failure. A device or
 * a state that does not exist has empty lists. */
#ifndef WW_CORE_STORE_BROWSE_H
#define WW_CORE_STORE_BROWSE_H

#include "core/store/store.h"

/* An array of those with results, the one that ran last first. */
json_t *ww_db_list_devices(ww_db *db, ww_err *err);

/* An array in the order in which they were first stored, which is their suite's own. */
json_t *ww_db_list_states(ww_db *db, const char *device, ww_err *err);

typedef struct {
    const char *device, *benchmark;
    const char *axes; /* canonical JSON */
    int most_commits; /* of the main branch; the newest are kept */
} ww_chart_query;

/* Every policy of one state on one device: along the main branch as last analysed, and then in the
 * newest runs outside it. Call it within a transaction. */
json_t *ww_db_describe_chart(ww_db *db, const ww_chart_query *query, ww_err *err);

#endif
