#include "server/cli/print/groups.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/reports/words.h"

enum {
    ROWS_FOR_OWN_TABLE = 4
};

typedef struct {
    const json_t *change;
    size_t index;
} numbered;

/* Each trait outweighs all that follow it. */
static int urgency(const json_t *change)
{
    const bool traits[] = {
        ww_json_flag(change, "fails"),
        !ww_is_older_change(change),
        ww_json_is(change, "state", "open") && ww_json_is(change, "direction", "slower"),
        !ww_json_is(change, "kind", "outpaced"),
        ww_json_is(change, "direction", "slower"),
        ww_json_is(change, "confidence", "confirmed"),
        ww_json_is(change, "kind", "failure"),
    };
    int sum = 0;

    for (size_t i = 0; i < WW_COUNT(traits); i++)
        sum = 2 * sum + traits[i];
    return sum;
}

static int worst_first(const void *left, const void *right)
{
    const numbered *a = left, *b = right;
    double size_a = ww_change_size(a->change);
    double size_b = ww_change_size(b->change);
    int order = urgency(b->change) - urgency(a->change);

    if (!order)
        order = (size_a < size_b) - (size_a > size_b);
    return order ? order : (a->index > b->index) - (a->index < b->index);
}

static char *group_key(const json_t *change)
{
    json_t *parts = json_pack("[O?O?O?O?bb]", json_object_get(change, "commit"),
                              json_object_get(change, "previous_commit"),
                              json_object_get(change, "gradual"), json_object_get(change, "cause"),
                              ww_json_is(change, "kind", "outpaced"), ww_is_older_change(change));
    char *key = ww_json_canonical(parts);

    json_decref(parts);
    return key;
}

static char *detail_key(const json_t *change)
{
    char *key = group_key(change);
    ww_buf text = {0};

    ww_buf_puts(&text, key);
    ww_word_detail(change, &text);
    free(key);
    return ww_buf_take(&text);
}

static json_t *count_details(const json_t *changes)
{
    json_t *counts = json_object(), *change;
    size_t i;

    json_array_foreach (changes, i, change) {
        char *key = detail_key(change);

        json_object_set_new(counts, key, json_integer(ww_json_int(counts, key) + 1));
        free(key);
    }
    return counts;
}

/* Changes that share a detail, such as one kernel's registers, get a table that says it once. */
static char *table_key(const json_t *change, const json_t *counts)
{
    char *key = detail_key(change);

    if (ww_json_int(counts, key) >= ROWS_FOR_OWN_TABLE)
        return key;
    free(key);
    return group_key(change);
}

ww_groups ww_group_changes(const json_t *changes)
{
    size_t count = json_array_size(changes);
    numbered *sorted = ww_alloc(count, sizeof *sorted);
    json_t *indexes = json_object(), *counts = count_details(changes);
    ww_groups groups = {ww_alloc(count, sizeof *groups.at)};

    for (size_t i = 0; i < count; i++)
        sorted[i] = (numbered){json_array_get(changes, i), i};
    qsort(sorted, count, sizeof *sorted, worst_first);
    for (size_t i = 0; i < count; i++) {
        char *key = table_key(sorted[i].change, counts);

        if (!json_object_get(indexes, key))
            json_object_set_new(indexes, key, json_integer((json_int_t)groups.count++));
        ww_entries *group = &groups.at[ww_json_int(indexes, key)];
        *WW_PUSH(group) = sorted[i].change;
        free(key);
    }
    json_decref(counts);
    json_decref(indexes);
    free(sorted);
    return groups;
}

void ww_groups_free(ww_groups *groups)
{
    for (size_t i = 0; i < groups->count; i++)
        free(groups->at[i].at);
    free(groups->at);
    *groups = (ww_groups){0};
}
