#include "server/judge/analysis/refresh.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/db/queue.h"
#include "server/judge/analysis/gaps.h"
#include "server/judge/analysis/main_line.h"
#include "server/store/settings.h"

/* A result has jumped if it is this far from the last one, as a fraction and in samples' spreads.
 */
#define JUMP_FRACTION 0.03
#define JUMP_SPREADS 3.0

/* A run that is main's or was until now. */
typedef struct {
    int64_t id, device;
    int64_t position, old_position; /* WW_OFF_MAIN where it is not, or was not */
} member;

typedef struct {
    member *at;
    size_t count;
} members;

static int by_device_and_position(const void *left, const void *right)
{
    const member *a = left, *b = right;
    int64_t order = a->device != b->device ? a->device - b->device : a->position - b->position;

    return (order > 0) - (order < 0);
}

static members list_members(const ww_history *history, const ww_main_place *places)
{
    members list = {0};

    for (int64_t id = 1; id < history->run_count; id++) {
        const ww_stored_run *run = &history->runs[id];
        member found = {id, run->device,
                        ww_run_may_join_main(run) ? places[run->commit].position : WW_OFF_MAIN,
                        run->on_main ? ww_run_position(history, id) : WW_OFF_MAIN};

        if (found.position != WW_OFF_MAIN || found.old_position != WW_OFF_MAIN)
            *WW_PUSH(&list) = found;
    }
    if (list.count)
        qsort(list.at, list.count, sizeof *list.at, by_device_and_position);
    return list;
}

static int save_places(ww_db *db, ww_history *history, const ww_main_place *places, ww_err *err)
{
    for (int64_t id = 1; id < history->commit_count; id++) {
        if (!memcmp(&history->commits[id].main, &places[id], sizeof *places))
            continue;
        history->commits[id].main = places[id];
        if (ww_db_save_main_place(db, id, &places[id], err))
            return -1;
    }
    return 0;
}

/* Whether the runs of one device did more than gain members: some left, or changed places. */
static bool is_rearranged(const member *first, const member *end)
{
    int64_t reached = WW_OFF_MAIN;

    for (const member *run = first; run < end; run++) {
        if (run->position == WW_OFF_MAIN)
            return true;
        if (run->old_position != WW_OFF_MAIN && run->old_position < reached)
            return true;
        reached = WW_MAX(reached, run->old_position);
    }
    return false;
}

/* `previous` is a run of the device's commit before, or NULL. */
static int refresh_run(ww_db *db, ww_history *history, const member *run, const member *previous,
                       bool rearranged, ww_err *err)
{
    ww_stored_run *stored = &history->runs[run->id];
    ww_jump_count jumps = {0};

    /* A rerun holds only the series that jumped, so it says nothing about the machine. */
    if (previous && !stored->rerun &&
        ww_db_count_jumps(db, run->id, history->runs[previous->id].commit, JUMP_FRACTION,
                          JUMP_SPREADS, &jumps, err))
        return -1;
    if (!rearranged && stored->on_main && !memcmp(&stored->jumps, &jumps, sizeof jumps))
        return 0;
    stored->on_main = run->position != WW_OFF_MAIN;
    stored->jumps = jumps;
    if (ww_db_save_main_run(db, run->id, stored, err))
        return -1;
    return ww_db_queue_run(db, run->id, rearranged ? 0 : run->position, err);
}

/* A run's jumps depend on the commit before it, so a new run also touches the commit after. */
static int refresh_device(ww_db *db, ww_history *history, const member *first, const member *end,
                          ww_err *err)
{
    bool rearranged = is_rearranged(first, end), previous_grew = false, grew = false;
    const member *previous = NULL;

    for (const member *run = first; run < end; run++) {
        bool is_new = run->old_position == WW_OFF_MAIN || history->runs[run->id].jumps.jumped < 0;

        if (run > first && run[-1].position != run->position) {
            previous = run[-1].position == WW_OFF_MAIN ? NULL : &run[-1];
            previous_grew = grew;
            grew = false;
        }
        grew |= is_new;
        if ((rearranged || is_new || previous_grew) &&
            refresh_run(db, history, run, previous, rearranged, err))
            return -1;
    }
    return 0;
}

/* A new run can show that a series of an earlier run is gone, or that it went sooner. */
static int queue_possible_gaps(ww_db *db, const ww_history *history, const members *list,
                               ww_err *err)
{
    ww_selection main = ww_select_main(history, INT64_MAX, 0);
    bool *grew = ww_alloc((size_t)history->commit_count, sizeof *grew);
    int rc = 0;

    ww_selection_find_suites(&main);
    for (const member *run = list->at; run < list->at + list->count; run++)
        grew[history->runs[run->id].commit] |= run->old_position == WW_OFF_MAIN;
    for (int64_t id = 1; id < history->run_count && !rc; id++) {
        int64_t next = main.next_whole[id];

        if (next && grew[history->runs[next].commit])
            rc = ww_db_queue_run(db, id, main.places[next], err);
    }
    free(grew);
    ww_selection_free(&main);
    return rc;
}

int ww_refresh_main(ww_db *db, ww_history *history, ww_err *err)
{
    json_t *settings = ww_db_describe_settings(db, err);

    if (!settings)
        return -1;
    ww_main_place *places = ww_order_main(history, ww_json_member(settings, "main_branch"));
    members list = list_members(history, places);
    int rc = save_places(db, history, places, err);

    for (size_t first = 0, end = 0; first < list.count && !rc; first = end) {
        while (end < list.count && list.at[end].device == list.at[first].device)
            end++;
        rc = refresh_device(db, history, &list.at[first], &list.at[end], err);
    }
    if (!rc)
        rc = queue_possible_gaps(db, history, &list, err);
    free(list.at);
    free(places);
    json_decref(settings);
    return rc;
}
