#include "server/judge/analysis/gaps.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"

static int order_of(int64_t a, int64_t b)
{
    return (a > b) - (a < b);
}

static int compare_suites(const ww_stored_run *a, const ww_stored_run *b)
{
    int order = order_of(a->device, b->device);

    order = order ? order : order_of(a->labels, b->labels);
    order = order ? order : order_of(a->program, b->program);
    return order ? order : order_of(a->selection, b->selection);
}

/* The shards of one split lie together, in order. Ties fall to the runs' own ids. */
static int by_suite_and_place(const void *left, const void *right, void *context)
{
    const ww_selection *selection = context;
    int64_t a = *(const int64_t *)left, b = *(const int64_t *)right;
    const ww_stored_run *runs = selection->history->runs;
    int order = compare_suites(&runs[a], &runs[b]);

    order = order ? order : order_of(selection->places[a], selection->places[b]);
    order = order ? order : order_of(runs[a].shard.count, runs[b].shard.count);
    order = order ? order : order_of(runs[a].shard.index, runs[b].shard.index);
    return order ? order : strcmp(runs[a].uid, runs[b].uid);
}

/* A branch often measures a part of main's suite, which a run that names no program cannot say. */
static bool may_be_whole(const ww_stored_run *run)
{
    return !run->rerun && !run->unfinished && !run->shard.unfinished &&
           (run->program || run->on_main);
}

/* Among the runs of one suite and place, one that is whole or that completes its split; or 0. */
static int64_t find_whole(const ww_history *history, const int64_t *ids, size_t count)
{
    int split = 0, next_shard = 0;

    for (size_t i = 0; i < count; i++) {
        const ww_stored_run *run = &history->runs[ids[i]];

        if (!may_be_whole(run))
            continue;
        if (run->shard.count != split)
            next_shard = 0;
        split = run->shard.count;
        next_shard += run->shard.index == next_shard;
        if (next_shard >= split)
            return ids[i];
    }
    return 0;
}

void ww_selection_find_suites(ww_selection *selection)
{
    const ww_history *history = selection->history;
    int64_t *ids = ww_alloc((size_t)history->run_count, sizeof *ids), later = 0;
    size_t count = 0;

    selection->next_whole = ww_alloc((size_t)history->run_count, sizeof *selection->next_whole);
    for (int64_t id = 1; id < history->run_count; id++)
        if (selection->places[id] != WW_UNSELECTED)
            ids[count++] = id;
    qsort_r(ids, count, sizeof *ids, by_suite_and_place, selection);
    for (size_t first = count, end = count; end; end = first) {
        int64_t last = ids[end - 1];

        if (later && compare_suites(&history->runs[later], &history->runs[last]))
            later = 0;
        while (first && selection->places[ids[first - 1]] == selection->places[last] &&
               !compare_suites(&history->runs[ids[first - 1]], &history->runs[last]))
            selection->next_whole[ids[--first]] = later;
        int64_t whole = find_whole(history, &ids[first], end - first);
        later = whole ? whole : later;
    }
    free(ids);
}

int ww_find_absence(ww_db *db, const ww_selection *selection, const ww_measurement *results,
                    size_t count, int64_t until, int64_t *run, ww_err *err)
{
    const ww_stored_run *runs = selection->history->runs;

    *run = 0;
    for (const ww_measurement *result = results; result < results + count; result++) {
        int64_t next = selection->next_whole[result->run];
        bool same_program = true;

        if (!next || selection->places[next] >= until)
            continue;
        /* Runs that name no program are of the same one only if they have a series in common. */
        if (!runs[next].program &&
            ww_db_shares_series(db, result->run, runs[next].commit, &same_program, err))
            return -1;
        if (same_program) {
            *run = next;
            until = selection->places[next];
        }
    }
    return 0;
}
