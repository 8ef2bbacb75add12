#include "core/tune/finalists.h"

#include "core/policy/field.h"

enum {
    LEADERS = 24,
    OTHER_ALGORITHM = 1000, /* counts as that many changed fields */
};

const void *ww_search_origin(const ww_search *search, const void *policy)
{
    const ww_candidate *origin = search->at;

    while (ww_search_algorithm(search, origin->policy) != ww_search_algorithm(search, policy))
        origin++;
    return origin->policy;
}

size_t ww_changed_fields(const ww_search *search, size_t candidate)
{
    if (!search->at[WW_PRESENT].policy)
        return 0;
    const void *policy = search->at[candidate].policy, *origin = ww_search_origin(search, policy);
    ww_policy_block block = ww_active_block(search->problem.policy_type, policy);
    size_t count = origin == search->at[WW_PRESENT].policy ? 0 : OTHER_ALGORITHM;

    for (const ww_policy_field *field = block.fields; field->key; field++)
        count +=
            ww_policy_field_get(block, field, policy) != ww_policy_field_get(block, field, origin);
    return count;
}

/* A finalist has been timed in every state, and scores better than the present candidate. */
static void admit(const ww_search *search, size_t index, ww_finalists *finalists)
{
    const ww_candidate *candidate = &search->at[index];

    for (size_t i = 0; i < finalists->count; i++)
        if (finalists->at[i] == index)
            return;
    if (finalists->count < WW_MAX_FINALISTS && candidate->score < 0 &&
        candidate->timings[search->states - 1].samples)
        finalists->at[finalists->count++] = index;
}

ww_finalists ww_choose_finalists(const ww_search *search)
{
    size_t leaders[LEADERS], count = ww_search_rank(search, leaders, LEADERS);
    ww_finalists finalists = {0};

    if (!count)
        return finalists;
    size_t simplest = leaders[0];
    for (size_t i = 1; i < count; i++)
        if (leaders[i] != WW_PRESENT &&
            search->at[leaders[i]].score < search->at[leaders[0]].score + 2 * WW_AS_GOOD &&
            ww_changed_fields(search, leaders[i]) < ww_changed_fields(search, simplest))
            simplest = leaders[i];
    admit(search, simplest, &finalists);
    for (size_t i = 0; i < count; i++)
        admit(search, leaders[i], &finalists);
    return finalists;
}
