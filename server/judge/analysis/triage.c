#include "server/judge/analysis/triage.h"

#include <stdlib.h>
#include <string.h>

#include "core/base/json.h"
#include "server/judge/analysis/analyse.h"
#include "server/store/browse/browse.h"
#include "server/store/lists.h"

/* Adds the ids of the changes that pass the filter to the set `chosen`. They must all have the same
 * `key`, of which `prefix` is the beginning. */
static int choose(ww_db *db, const ww_change_filter *filter, const char *key, const char *prefix,
                  json_t *chosen, ww_err *err)
{
    json_t *changes = ww_db_list_changes(db, filter, err), *change;
    int rc = changes ? 0 : -1;
    size_t i;

    if (changes && (!json_array_size(changes) || !*prefix))
        rc = WW_FAIL_AS(err, WW_ERR_NOT_FOUND,
                        "no change on the main branch has the %s '%.80s'; 'warpwatch changes' "
                        "lists them",
                        key, prefix);
    if (!rc)
        rc = ww_require_one(changes, key, prefix, err);
    json_array_foreach (changes, i, change)
        json_object_set_new(chosen, ww_json_member(change, "id"), json_true());
    json_decref(changes);
    return rc;
}

static int find_main_commit(ww_db *db, const char *name, int64_t *commit, ww_err *err)
{
    ww_history history = {0};
    ww_ids found = {0};
    int rc = ww_db_load_history(db, &history, err) || ww_db_match_commits(db, name, &found, err)
                 ? -1
                 : 0;

    if (!rc && found.count > 1)
        rc = WW_FAIL(err, "commit '%.80s' is ambiguous: give more of it", name);
    else if (!rc && (!found.count || history.commits[found.at[0]].main.position == WW_OFF_MAIN))
        rc = WW_FAIL(err,
                     "the database knows no commit '%.80s' on the main branch; 'warpwatch runs' "
                     "lists the measured ones",
                     name);
    else if (!rc)
        *commit = found.at[0];
    free(found.at);
    ww_history_free(&history);
    return rc;
}

/* Acknowledging a whole history leaves what was ignored as it is. */
static int choose_up_to(ww_db *db, const char *name, const ww_triage *triage, json_t *chosen,
                        ww_err *err)
{
    bool reopens = ww_same_text(triage->state, "open");
    ww_change_filter filter = {0};
    json_t *changes = find_main_commit(db, name, &filter.up_to, err)
                          ? NULL
                          : ww_db_list_changes(db, &filter, err),
           *change;
    size_t i;

    if (!changes)
        return -1;
    json_array_foreach (changes, i, change)
        if (!ww_json_member(change, "fixed_commit") &&
            ww_json_is(change, "state", "open") != reopens)
            json_object_set_new(chosen, ww_json_member(change, "id"), json_true());
    json_decref(changes);
    return 0;
}

static bool may_replace(const ww_triage *triage, const char *old, const char *new)
{
    return !old || !new || !strcmp(old, new) || ww_strings_contain(&triage->replaces, old);
}

/* Someone else may have written a note since the caller read the change. */
static int check_replaced(ww_db *db, const char *id, const ww_triage *triage, ww_err *err)
{
    json_t *old = ww_db_describe_triage(db, id, err);
    int rc = old ? 0 : -1;

    if (old && !(may_replace(triage, ww_json_member(old, "note"), triage->note) &&
                 may_replace(triage, ww_json_member(old, "link"), triage->link))) {
        ww_err_set(err, WW_ERR_CONFLICT, "change %.8s has a newer note or link", id);
        rc = -1;
    }
    json_decref(old);
    return rc;
}

static int triage_one(ww_db *db, const char *id, const ww_triage *triage, json_t *changes,
                      ww_err *err)
{
    if ((triage->replaces.count && check_replaced(db, id, triage, err)) ||
        ww_db_triage(db, id, triage, err))
        return -1;
    json_t *now = ww_db_list_changes(db, &(ww_change_filter){.id = id}, err);
    int rc = now ? json_array_extend(changes, now) : -1;
    json_decref(now);
    return rc;
}

json_t *ww_triage_changes(ww_db *db, const ww_triage_choice *choice, const ww_triage *triage,
                          ww_err *err)
{
    const ww_strings *ids = &choice->ids;
    const char *commit = choice->commit;

    if (ww_triage_check(triage, err) || ww_db_begin_write(db, err))
        return NULL;
    json_t *chosen = json_object(), *changes = json_array();
    int rc = ww_analyse(db, err);

    for (size_t i = 0; i < ids->count && !rc; i++)
        rc = choose(db, &(ww_change_filter){.id = ids->at[i]}, "id", ids->at[i], chosen, err);
    if (commit && !rc)
        rc = choose(db, &(ww_change_filter){.commit = commit}, "commit", commit, chosen, err);
    if (choice->up_to && !rc)
        rc = choose_up_to(db, choice->up_to, triage, chosen, err);
    for (void *next = json_object_iter(chosen); next && !rc;
         next = json_object_iter_next(chosen, next))
        rc = triage_one(db, json_object_iter_key(next), triage, changes, err);
    json_decref(chosen);
    return ww_unless_failed(changes, ww_db_end(db, rc, err));
}
