#include "server/drive/ab/rounds.h"

#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "server/store/scratch.h"

static char *name_card(const ww_run *run)
{
    const json_t *index = json_object_get(ww_run_source(run), "device_index");

    if (run->device.uuid)
        return ww_format("'%s' (%s)", run->device.name, run->device.uuid);
    if (index)
        return ww_format("'%s' (device %lld)", run->device.name, json_integer_value(index));
    return ww_format("'%s'", run->device.name);
}

static void list_cards(const ww_runs *runs, ww_strings *cards)
{
    for (size_t i = 0; i < runs->count; i++) {
        char *name = name_card(&runs->at[i]);

        ww_strings_add_once(cards, name);
        free(name);
    }
}

/* The first of `cards` that `others` lack, or NULL. */
static const char *first_not_in(const ww_strings *cards, const ww_strings *others)
{
    for (size_t i = 0; i < cards->count; i++)
        if (!ww_strings_contain(others, cards->at[i]))
            return cards->at[i];
    return NULL;
}

/* A later round may leave out a card whose series are all decided. */
static int check_cards(ww_ab_rounds *rounds, ww_ab_trial trial, const ww_runs *runs, ww_err *err)
{
    ww_strings cards = {0};
    int rc = 0;

    if (!rounds->cards.count)
        list_cards(runs, &rounds->cards);
    list_cards(runs, &cards);
    const char *added = first_not_in(&cards, &rounds->cards);
    const char *lacking = first_not_in(&rounds->cards, &cards);
    if (added)
        rc = WW_FAIL(err,
                     "the comparison began on %.400s, but in round %d the %s command measured on "
                     "%.400s; both must keep to the same card",
                     lacking ? lacking : rounds->cards.at[0], trial.round + 1,
                     trial.side == WW_AB_OLD ? "old" : "new", added);
    else if (lacking && !trial.round)
        rc = WW_FAIL(err, "only the old command measured on %.400s; both must use the same cards",
                     lacking);
    ww_strings_free(&cards);
    return rc;
}

/* A side has one commit, even if the checkout moves meanwhile, and needs no history. */
static ww_commit commit_of(const ww_run *run)
{
    if (ww_run_is_converted(run))
        return (ww_commit){ww_strdup(WW_UNKNOWN_COMMIT)};
    ww_commit commit = ww_commit_copy(&run->commit);
    ww_strings_free(&commit.ancestors);
    return commit;
}

int ww_ab_rounds_add(ww_ab_rounds *rounds, ww_ab_trial trial, ww_runs *runs, ww_err *err)
{
    if (check_cards(rounds, trial, runs, err) ||
        (!rounds->db && !(rounds->db = ww_db_open_in_memory(err))))
        return -1;
    if (!rounds->commits[trial.side].sha)
        rounds->commits[trial.side] = commit_of(&runs->at[0]);
    for (ww_run *run = runs->at; run < runs->at + runs->count; run++) {
        *WW_PUSH(&rounds->trials) = trial;
        *WW_PUSH(&rounds->runs[trial.side]) = (int64_t)rounds->trials.count;
        free(run->id);
        run->id = ww_format("%zu", rounds->trials.count);
        ww_run_forget_program(run); /* the two commands may name different programs */
        ww_commit_free(&run->commit);
        run->commit = ww_commit_copy(&rounds->commits[trial.side]);
    }
    rounds->sharded |= runs->at[0].shard.count > 0;
    if (trial.side == ww_ab_side_at(trial.round, 1))
        rounds->count = trial.round + 1;
    return ww_db_add_runs(rounds->db, runs, NULL, err);
}

void ww_ab_rounds_free(ww_ab_rounds *rounds)
{
    ww_db_close(rounds->db);
    for (int side = 0; side < WW_AB_SIDES; side++) {
        free(rounds->runs[side].at);
        ww_commit_free(&rounds->commits[side]);
    }
    free(rounds->trials.at);
    ww_strings_free(&rounds->cards);
    *rounds = (ww_ab_rounds){0};
}
