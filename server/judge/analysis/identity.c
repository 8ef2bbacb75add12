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
        fabs(old->seen_after) * fmax(trend->sensitivity.floor, COVERED_DEVIATIONS * old->noise);

    if (!old->triaged || !old->worse)
        return true;
    if (reach_of(trend, change).first >
        reach_of(trend, old).last + (old->withdrawn ? 0 : FARTHEST_RETURN))
        return false;
    /* With the same results behind it, only the analysis can have learnt to name another cause. */
    if (old->cause != change->cause && old->run != change->run && change->cause != WW_CAUSE_UNKNOWN)
        return false;
    return !(size - seen > fmax(COVERED_GROWTH * seen, uncertain));
}

static void inherit_ids(const ww_trend *trend, const ww_changes *known, bool withdrawn,
                        int64_t within, ww_changes *found)
{
    for (size_t f = 0; f < found->count; f++) {
        ww_change *change = &found->at[f];

        for (size_t k = 0; k < known->count && !*change->id; k++) {
            const ww_change *old = &known->at[k];

            if (old->withdrawn == withdrawn && !ww_find_change(found, old->id) &&
                distance(trend, old, change) <= within && triage_covers(trend, old, change)) {
                memcpy(change->id, old->id, sizeof change->id);
                change->triaged = old->triaged;
            }
        }
    }
}

void ww_identify(const ww_trend *trend, const json_t *names, const ww_changes *known,
                 ww_changes *found)
{
    for (int64_t within = 0; within <= FARTHEST_MOVE; within++) {
        inherit_ids(trend, known, false, within, found);
        if (within <= FARTHEST_RETURN)
            inherit_ids(trend, known, true, within, found);
    }
    for (size_t i = 0; i < found->count; i++)
        if (!*found->at[i].id)
            make_id(trend, names, known, found, i);
}
