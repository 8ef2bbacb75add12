#include "bench/tune/simplify.h"

#include <stdlib.h>
#include <string.h>

#include "bench/sweep/interrupt.h"
#include "core/base/alloc.h"
#include "core/policy/field.h"

static void put_back(const ww_search *search, const ww_policy_field *field, void *policy)
{
    ww_policy_block block = ww_active_block(search->problem.policy_type, policy);

    ww_policy_field_put(block, field, policy,
                        ww_policy_field_get(block, field, ww_search_origin(search, policy)));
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
            search->at[tried].score < search->at[best].score + WW_AS_GOOD)
            put_back(search, field, simplest);
    }
    if (ww_search_allows(search, simplest))
        ww_search_add(search, simplest, (int)best);
    free(simplest);
    return ww_race_run(race, err);
}
