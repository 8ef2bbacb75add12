/* Changes grouped by commit and cause, so that one bad commit reads as one item. */
#ifndef WW_SERVER_CLI_PRINT_GROUPS_H
#define WW_SERVER_CLI_PRINT_GROUPS_H

#include "core/base/json.h"

/* Borrowed from a JSON array. */
typedef struct {
    const json_t **at;
    size_t count;
} ww_entries;

typedef struct {
    ww_entries *at;
    size_t count;
} ww_groups;

/* The groups, and the changes within each, come worst first. */
ww_groups ww_group_changes(const json_t *changes);
void ww_groups_free(ww_groups *groups);

#endif
