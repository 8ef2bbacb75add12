#include "server/judge/analysis/identity.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/hash.h"
#include "core/base/json.h"
#include "server/judge/analysis/main_line.h"

/* Triage covers a change until it has grown by this share of its size, and by more than the floor
 * and this many deviations. */
#define COVERED_GROWTH 0.2
#define COVERED_DEVIATIONS 3.0

enum {
    /* How many measured commits later results can move a change. */
    FARTHEST_MOVE = 3,
    /* A withdrawn change that is farther off has a clean commit in between: it was a spike, and
     * whoever ignored it has not seen what came later. */
    FARTHEST_RETURN = 1,
};

/* A commit that a rebase replaced lies about where its replacement does. */
static int64_t place_of(const ww_trend *trend, int64_t run)
{
    const ww_history *history = trend->selection->history;

    if (trend->selection->places[run] != WW_UNSELECTED)
        return trend->selection->places[run];
    ww_fork_point base = ww_find_fork_point(history, history->runs[run].commit);
    return base.commit ? history->commits[base.commit].main.position + base.distance : WW_OFF_MAIN;
}

/* The measured commits that a change may have come with: first..last. */
typedef struct {
    int64_t first, last;
} reach;

static reach reach_of(const ww_trend *trend, const ww_change *change)
{
    int64_t last = (int64_t)ww_trend_find(trend, place_of(trend, change->run));

    if (!change->previous_run)
        return (reach){last, last};
    int64_t first = (int64_t)ww_trend_find(trend, place_of(trend, change->previous_run) + 1);
    return (reach){WW_MIN(first, last), last};
}

/* 0 where they overlap, and INT64_MAX for changes of different kinds or directions. */
static int64_t distance(const ww_trend *trend, const ww_change *a, const ww_change *b)
{
    if (a->kind != b->kind || a->worse != b->worse || a->tail != b->tail || a->status != b->status)
        return INT64_MAX;
    reach of_a = reach_of(trend, a), of_b = reach_of(trend, b);
    return WW_MAX(0, WW_MAX(of_a.first - of_b.last, of_b.first - of_a.last));
}

bool ww_is_same_change(const ww_trend *trend, const ww_change *a, const ww_change *b)
{
    return distance(trend, a, b) <= FARTHEST_MOVE;
}

ww_change *ww_find_change(const ww_changes *changes, const char *id)
{
    for (size_t i = 0; i < changes->count; i++)
        if (!strcmp(changes->at[i].id, id))
            return &changes->at[i];
    return NULL;
}

/* The ids of changes in time were made before there were metrics, and keep their values. */
static char *name_series(const json_t *names)
{
    json_t *key = json_copy((json_t *)names);

    json_object_del(key, "unit");
    if (ww_json_is(key, "metric", WW_TIME_METRIC))
        json_object_del(key, "metric");
    char *text = ww_json_canonical(key);
    json_decref(key);
    return text;
}

/* The id comes from names alone, so that two databases with the same runs agree on it. */
static void make_id(const ww_trend *trend, const json_t *names, const ww_changes *known,
                    ww_changes *found, size_t index)
{
    const ww_changes earlier = {found->at, index};
    ww_change *change = &found->at[index];
    const ww_history *history = trend->selection->history;
    char *series = name_series(names), hex[WW_HASH_TEXT_SIZE];
    ww_hash hash = {0};

    ww_hash_add_text(&hash, history->commits[history->runs[change->run].commit].sha);
    /* What uncommitted edits add must not share the triage of the commit under them. */
    if (history->runs[change->run].dirty)
        ww_hash_add_text(&hash, "dirty");
    ww_hash_add_text(&hash, series);
    ww_hash_add_text(&hash, change->worse ? "slower" : "faster");
    if (change->tail)
        ww_hash_add_text(&hash, "tail");
    do {
        /* The hash's first digits lag behind its input; hashing it again mixes them. */
        ww_hash_add_text(&hash, ww_change_kind_names[change->kind]);
        ww_hash_text(&hash, hex);
        ww_hash_add_text(&hash, hex);
        ww_hash_text(&hash, hex);
        snprintf(change->id, sizeof change->id, "%.*s", WW_CHANGE_ID_SIZE - 1, hex);
    } while (ww_find_change(known, change->id) || ww_find_change(&earlier, change->id));
    free(series);
}

/* Triage is a decision about what was seen: a change of that cause and about that size, at that
 * commit. Anything else gets a new id, and so is open. */
static bool triage_covers(const ww_trend *trend, const ww_change *old, const ww_change *change)
{
    double seen = fabs(old->seen_after - old->seen_before),
           size = fabs(change->after - change->before);
    double uncertain =
        fabs(old->seen_after) * fmax(trend->sensitivity.floor, COVERED_DEVIATIONS * change->noise);
    int64_t seen_until = reach_of(trend, old).last;
    reach now = reach_of(trend, change);

    if (!old->triaged || !old->worse)
        return true;
    /* A drift may go on, but an ignored spike within it is another event. */
    if (old->withdrawn ? now.last > seen_until : now.first > seen_until + FARTHEST_RETURN)
        return false;
    /* With the same results behind it, only the analysis can have learnt to name another cause. */
    if (old->cause != change->cause && old->run != change->run && change->cause != WW_CAUSE_UNKNOWN)
        return false;
    return !(size - seen > fmax(COVERED_GROWTH * seen, uncertain));
}

/* How far the size of `change` lies from that of `old`, as it is now or as it was triaged. */
static double size_gap(const ww_change *old, const ww_change *change)
{
    double size = change->after - change->before;

    return fmin(fabs(old->after - old->before - size),
                fabs(old->seen_after - old->seen_before - size));
}

static bool may_become(const ww_trend *trend, const ww_change *old, const ww_change *change,
                       int64_t within)
{
    int64_t farthest = old->withdrawn ? WW_MIN(within, FARTHEST_RETURN) : within;

    return distance(trend, old, change) <= farthest && triage_covers(trend, old, change);
}

/* Wherever later results have moved a change, it can return to where it was triaged. */
static bool is_where_triaged(const ww_trend *trend, const ww_change *old, const ww_change *change)
{
    ww_change seen = *old;

    seen.run = old->seen_run;
    seen.previous_run = 0;
    return old->triaged && seen.run && may_become(trend, &seen, change, 0);
}

/* Of the known changes that may be the same event, the nearest in size; NULL if there is none. One
 * that is withdrawn competes only if it is triaged, as is one that an import has just brought. The
 * other withdrawn ones are the `last_resort`. */
static const ww_change *find_known(const ww_trend *trend, const ww_changes *known,
                                   const ww_changes *found, const ww_change *change, int64_t within,
                                   bool last_resort)
{
    const ww_change *best = NULL;

    for (size_t i = 0; i < known->count; i++) {
        const ww_change *old = &known->at[i];

        if ((old->withdrawn && !old->triaged) == last_resort && !ww_find_change(found, old->id) &&
            (may_become(trend, old, change, within) || is_where_triaged(trend, old, change)) &&
            (!best || size_gap(old, change) < size_gap(best, change)))
            best = old;
    }
    return best;
}

static void inherit_ids(const ww_trend *trend, const ww_changes *known, int64_t within,
                        bool last_resort, ww_changes *found)
{
    for (size_t i = 0; i < found->count; i++) {
        ww_change *change = &found->at[i];
        const ww_change *old =
            *change->id ? NULL : find_known(trend, known, found, change, within, last_resort);

        if (old) {
            memcpy(change->id, old->id, sizeof change->id);
            change->triaged = old->triaged;
        }
    }
}

void ww_identify(const ww_trend *trend, const json_t *names, const ww_changes *known,
                 ww_changes *found)
{
    for (int64_t within = 0; within <= FARTHEST_MOVE; within++) {
        inherit_ids(trend, known, within, false, found);
        inherit_ids(trend, known, within, true, found);
    }
    for (size_t i = 0; i < found->count; i++)
        if (!*found->at[i].id)
            make_id(trend, names, known, found, i);
}
