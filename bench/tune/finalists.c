#include "bench/tune/finalists.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/sweep/interrupt.h"
#include "core/base/alloc.h"
#include "core/policy/field.h"

enum {
    LEADERS = 24,
    OTHER_ALGORITHM = 1000,
};

#define AS_GOOD 0.005

/* The candidate that the search of its algorithm started from. */
static const void *origin_of(const ww_search *search, const void *policy)
{
    const ww_candidate *origin = search->at;

    while (ww_search_algorithm(search, origin->policy) != ww_search_algorithm(search, policy))
        origin++;
    return origin->policy;
}

size_t ww_changed_fields(const ww_search *search, size_t candidate)
{
    const void *policy = search->at[candidate].policy, *origin = origin_of(search, policy);
    ww_policy_block block = ww_active_block(search->problem.policy_type, policy);
    size_t count = origin == search->at[WW_PRESENT].policy ? 0 : OTHER_ALGORITHM;

    for (const ww_policy_field *field = block.fields; field->key; field++)
        count +=
            ww_policy_field_get(block, field, policy) != ww_policy_field_get(block, field, origin);
    return count;
}

static void put_back(const ww_search *search, const ww_policy_field *field, void *policy)
{
    ww_policy_block block = ww_active_block(search->problem.policy_type, policy);

    ww_policy_field_put(block, field, policy,
                        ww_policy_field_get(block, field, origin_of(search, policy)));
}

/* The best candidate with that field put back; SIZE_MAX if that is not allowed. */
static size_t without(ww_search *search, size_t best, const ww_policy_field *field)
{
    size_t size = search->problem.policy_type->size;
    void *policy = memcpy(ww_alloc(1, size), search->at[best].policy, size);

    put_back(search, field, policy);
    size_t index =
        ww_search_allows(search, policy) ? ww_search_add(search, policy, (int)best) : SIZE_MAX;
    free(policy);
    return index;
}

int ww_race_simplify(ww_race *race, ww_err *err)
{
    ww_search *search = &race->tuned->search;
    const ww_policy_type *type = search->problem.policy_type;
    size_t best = WW_PRESENT;

    if (!ww_search_rank(search, &best, 1) || best == WW_PRESENT)
        return 0;
    const ww_policy_field *fields = ww_active_block(type, search->at[best].policy).fields;
    for (const ww_policy_field *field = fields; field->key; field++)
        without(search, best, field);
    if (ww_race_run(race, err) || ww_interrupted())
        return ww_interrupted() ? 0 : -1;

    void *simplest = memcpy(ww_alloc(1, type->size), search->at[best].policy, type->size);
    for (const ww_policy_field *field = fields; field->key; field++) {
        size_t tried = without(search, best, field);

        if (tried != SIZE_MAX && search->at[tried].status == WW_STATUS_OK &&
            search->at[tried].score < search->at[best].score + AS_GOOD)
            put_back(search, field, simplest);
    }
    if (ww_search_allows(search, simplest))
        ww_search_add(search, simplest, (int)best);
    free(simplest);
    return ww_race_run(race, err);
}

/* Only one that has been checked in every state, and that seems better than the present. */
static void admit(ww_tune_class *tuned, size_t index)
{
    const ww_candidate *candidate = &tuned->search.at[index];

    for (size_t i = 0; i < tuned->finalist_count; i++)
        if (tuned->finalists[i] == index)
            return;
    if (tuned->finalist_count < WW_MAX_FINALISTS && candidate->score < 0 &&
        candidate->timings[tuned->search.states - 1].samples)
        tuned->finalists[tuned->finalist_count++] = index;
}

void ww_choose_finalists(ww_tune_class *tuned)
{
    const ww_search *search = &tuned->search;
    size_t leaders[LEADERS], count = ww_search_rank(search, leaders, LEADERS);

    if (!count)
        return;
    size_t simplest = leaders[0];
    for (size_t i = 1; i < count; i++)
        if (leaders[i] != WW_PRESENT &&
            search->at[leaders[i]].score < search->at[leaders[0]].score + 2 * AS_GOOD &&
            ww_changed_fields(search, leaders[i]) < ww_changed_fields(search, simplest))
            simplest = leaders[i];
    admit(tuned, simplest);
    for (size_t i = 0; i < count; i++)
        admit(tuned, leaders[i]);
}
