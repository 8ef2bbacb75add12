#include "core/tune/search.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/policy/field.h"
#include "core/tune/moves.h"

enum {
    ELITE = 8,
    TRIES_NEARBY = 200, /* for one new candidate, before any value will do */
    TRIES = 2000,
    RECENT = 24,  /* candidates of one algorithm */
    OVERALL = -1, /* in place of an algorithm */
};

/* A change of score that large counts fully, and an untried field is taken to cause half of it. */
#define FULL_EFFECT 0.08
#define LEAST_WEIGHT 0.004

/* The most promising algorithm has weight 1. Another keeps some, since it may only have had a worse
 * start. */
#define LEAST_SHARE 0.4

/* One algorithm's part of the search. */
typedef struct {
    ww_policy_block block;
    size_t elite[ELITE], elite_count;
    double share;    /* of the tries */
    double *weights; /* for each field; 0 for one that is left alone */
    size_t fields;
    double *gains; /* for each candidate: what it gained on its parent, fading with age */
    size_t candidates;
    double projected_score; /* if it goes on gaining at its recent rate */
} branch;

int ww_search_algorithm(const ww_search *search, const void *policy)
{
    return search->problem.policy_type->blocks ? ww_policy_algorithm(policy) : 0;
}

static size_t find(const ww_search *search, const void *policy)
{
    size_t i = 0;

    while (i < search->count &&
           !(search->at[i].policy &&
             ww_policy_equal(search->problem.policy_type, search->at[i].policy, policy)))
        i++;
    return i;
}

size_t ww_search_add(ww_search *search, const void *policy, int parent)
{
    size_t index = find(search, policy), size = search->problem.policy_type->size;

    if (index == search->count)
        *WW_PUSH(search) =
            (ww_candidate){policy ? memcpy(ww_alloc(1, size), policy, size) : NULL, parent,
                           .timings = ww_alloc(search->states, sizeof(ww_timing)), .score = NAN};
    return index;
}

void ww_search_add_state(ww_search *search)
{
    search->states++;
    for (size_t i = 0; i < search->count; i++) {
        free(search->at[i].timings);
        search->at[i].timings = ww_alloc(search->states, sizeof(ww_timing));
    }
}

bool ww_search_allows(const ww_search *search, const void *policy)
{
    const ww_policy_type *type = search->problem.policy_type;
    ww_err ignored;

    return search->algorithms >> ww_search_algorithm(search, policy) & 1 &&
           !ww_policy_validate(type, policy, &ignored) &&
           (!type->may_fit || type->may_fit(policy, &search->problem));
}

/* A duplicate is as good a parent as any other, and a candidate without fields is none. */
static bool takes_part(const ww_search *search, const ww_candidate *candidate, int algorithm)
{
    if (candidate->status != WW_STATUS_OK || isnan(candidate->score))
        return false;
    if (algorithm == OVERALL)
        return !candidate->is_duplicate;
    return candidate->policy && ww_search_algorithm(search, candidate->policy) == algorithm;
}

/* An insertion sort that keeps the best `most`. Of equals, the earlier comes first. */
static size_t rank(const ww_search *search, int algorithm, size_t *ranked, size_t most)
{
    size_t count = 0;

    for (size_t i = 0; i < search->count; i++) {
        const ww_candidate *candidate = &search->at[i];
        size_t place = count;

        if (!takes_part(search, candidate, algorithm))
            continue;
        for (; place && candidate->score < search->at[ranked[place - 1]].score; place--)
            if (place < most)
                ranked[place] = ranked[place - 1];
        if (place < most)
            ranked[place] = i;
        count += count < most;
    }
    return count;
}

size_t ww_search_rank(const ww_search *search, size_t *ranked, size_t most)
{
    return rank(search, OVERALL, ranked, most);
}

static int get(const branch *b, size_t field, const void *policy)
{
    return ww_policy_field_get(b->block, &b->block.fields[field], policy);
}

static void put(const branch *b, size_t field, void *policy, int value)
{
    ww_policy_field_put(b->block, &b->block.fields[field], policy, value);
}

/* The one field in which they differ, or else the number of fields. */
static size_t only_difference(const branch *b, const void *one, const void *other)
{
    size_t found = b->fields, differences = 0;

    for (size_t i = 0; i < b->fields; i++) {
        if (get(b, i, one) != get(b, i, other)) {
            found = i;
            differences++;
        }
    }
    return differences == 1 ? found : b->fields;
}

/* A field's weight is the mean effect of changing it alone. The last element of each array collects
 * the candidates that changed several. */
static void weigh_fields(const ww_search *search, int algorithm, branch *b)
{
    double *effects = ww_alloc(b->fields + 1, sizeof *effects),
           *tries = ww_alloc(b->fields + 1, sizeof *tries);

    for (const ww_candidate *child = search->at; child < search->at + search->count; child++) {
        if (child->parent < 0 || isnan(child->score) ||
            ww_search_algorithm(search, child->policy) != algorithm)
            continue;
        const ww_candidate *parent = &search->at[child->parent];
        size_t field = only_difference(b, child->policy, parent->policy);

        effects[field] += fmin(fabs(child->score - parent->score), FULL_EFFECT);
        tries[field]++;
    }
    b->weights = ww_alloc(b->fields, sizeof *b->weights);
    for (size_t i = 0; i < b->fields; i++)
        if (!search->is_fixed || !search->is_fixed(&b->block.fields[i]))
            b->weights[i] = fmax((effects[i] + FULL_EFFECT / 2) / (tries[i] + 1), LEAST_WEIGHT);
    free(effects);
    free(tries);
}

/* Sets the gains and the projected score. An algorithm with few candidates is taken to be gaining
 * fast, so that it gets its tries. */
static void review_progress(const ww_search *search, int algorithm, branch *b)
{
    double best = search->at[b->elite[0]].score, best_before = best + 1;
    size_t age = 0;

    b->gains = ww_alloc(search->count, sizeof *b->gains);
    b->candidates = search->count;
    for (size_t i = search->count; i--;) {
        const ww_candidate *child = &search->at[i];

        if (!child->policy || isnan(child->score) ||
            ww_search_algorithm(search, child->policy) != algorithm)
            continue;
        if (child->parent >= 0)
            b->gains[i] = fmax(search->at[child->parent].score - child->score, 0) *
                          exp(-(double)age / RECENT);
        if (++age > RECENT)
            best_before = fmin(best_before, child->score);
    }
    b->projected_score = best - 2 * (best_before - best);
}

/* Fills in a branch for each algorithm. Returns whether any has a candidate to start from. */
static bool survey_branches(const ww_search *search, branch *branches)
{
    double best_projected = INFINITY;

    for (int algorithm = 0; algorithm < WW_ALGORITHM_COUNT; algorithm++) {
        branch *b = &branches[algorithm];

        b->elite_count =
            search->algorithms >> algorithm & 1 ? rank(search, algorithm, b->elite, ELITE) : 0;
        if (!b->elite_count)
            continue;
        b->block = ww_active_block(search->problem.policy_type, search->at[b->elite[0]].policy);
        b->fields = ww_policy_field_count(b->block);
        weigh_fields(search, algorithm, b);
        review_progress(search, algorithm, b);
        best_projected = fmin(best_projected, b->projected_score);
    }
    for (branch *b = branches; b < branches + WW_ALGORITHM_COUNT; b++)
        b->share =
            b->elite_count ? fmax(exp(-4 * (b->projected_score - best_projected)), LEAST_SHARE) : 0;
    return best_projected < INFINITY;
}

static size_t draw_by_weight(const double *weights, size_t count, ww_random *random)
{
    double total = 0;
    size_t drawn = 0;

    for (size_t i = 0; i < count; i++) {
        total += weights[i];
        if (ww_random_fraction(random) * total < weights[i])
            drawn = i;
    }
    return drawn;
}

/* The best is taken most often, and each next one less. */
static size_t draw_elite(const branch *b, ww_random *random)
{
    size_t place = 0;

    while (place + 1 < b->elite_count && ww_random_fraction(random) < 0.65)
        place++;
    return b->elite[place];
}

static void nudge(const branch *b, size_t field, void *policy, ww_random *random)
{
    if (b->weights[field])
        put(b, field, policy,
            ww_nearby_value(&b->block.fields[field], get(b, field, policy), random));
}

/* Often only the product of two fields matters, as with threads and items in a tile. */
static void trade_off(const branch *b, void *policy, ww_random *random)
{
    double factor = exp2(0.25 + ww_random_fraction(random));

    for (int side = 0; side < 2; side++, factor = 1 / factor) {
        size_t field = draw_by_weight(b->weights, b->fields, random);

        if (b->weights[field])
            put(b, field, policy,
                ww_scaled_value(&b->block.fields[field], get(b, field, policy), factor, random));
    }
}

/* Applies a change that has helped another candidate. A field that has the new value already moves
 * on by the same factor. */
static void repeat_gain(const ww_search *search, const branch *b, void *policy, ww_random *random)
{
    size_t index = draw_by_weight(b->gains, b->candidates, random);
    const ww_candidate *model = &search->at[index];

    for (size_t field = 0; b->gains[index] && field < b->fields; field++) {
        int from = get(b, field, search->at[model->parent].policy);
        int to = get(b, field, model->policy), value = get(b, field, policy);

        if (from != to && value == to && from > 0 && to > 0)
            put(b, field, policy,
                ww_scaled_value(&b->block.fields[field], to, (double)to / from, random));
        else if (from != to)
            put(b, field, policy, to);
    }
}

static void move(const ww_search *search, const branch *b, void *policy, ww_random *random)
{
    double kind = ww_random_fraction(random);

    if (kind < 0.55) {
        for (int nudges = kind < 0.35 ? 1 : 2; nudges; nudges--)
            nudge(b, draw_by_weight(b->weights, b->fields, random), policy, random);
    } else if (kind < 0.8) {
        for (uint64_t moves = 1 + ww_random_below(random, 4); moves; moves--)
            repeat_gain(search, b, policy, random);
    } else if (kind < 0.9) {
        trade_off(b, policy, random);
    } else {
        for (size_t field = 0; field < b->fields; field++)
            if (ww_random_below(random, 2))
                nudge(b, field, policy, random);
    }
}

static void randomize(const branch *b, void *policy, ww_random *random)
{
    for (size_t field = 0; field < b->fields; field++)
        if (b->weights[field])
            put(b, field, policy, ww_any_value(&b->block.fields[field], random));
}

static bool propose_one(ww_search *search, const branch *branches, void *policy, ww_random *random)
{
    double shares[WW_ALGORITHM_COUNT];

    for (int i = 0; i < WW_ALGORITHM_COUNT; i++)
        shares[i] = branches[i].share;
    for (int tries = 0; tries < TRIES; tries++) {
        const branch *b = &branches[draw_by_weight(shares, WW_ALGORITHM_COUNT, random)];
        size_t parent = draw_elite(b, random);

        if (!b->fields)
            continue;
        memcpy(policy, search->at[parent].policy, search->problem.policy_type->size);
        if (tries < TRIES_NEARBY)
            move(search, b, policy, random);
        else
            randomize(b, policy, random);
        if (ww_search_allows(search, policy) && find(search, policy) == search->count) {
            ww_search_add(search, policy, (int)parent);
            return true;
        }
    }
    return false;
}

/* The count includes the candidates that a resumed search has loaded. */
static ww_random next_random(const ww_search *search)
{
    return (ww_random){search->seed * 1000003 + search->count};
}

void ww_search_scatter(ww_search *search, size_t count)
{
    ww_random random = next_random(search);
    ww_policy_block block = {0, search->problem.policy_type->fields};
    void *policy = ww_alloc(1, search->problem.policy_type->size);
    size_t wanted = search->count + count;

    for (size_t tries = 0; tries < TRIES * count && search->count < wanted; tries++) {
        for (const ww_policy_field *field = block.fields; field->key; field++)
            ww_policy_field_put(block, field, policy, ww_any_value(field, &random));
        if (ww_search_allows(search, policy))
            ww_search_add(search, policy, -1);
    }
    free(policy);
}

void ww_search_propose(ww_search *search, size_t count)
{
    ww_random random = next_random(search);
    branch branches[WW_ALGORITHM_COUNT] = {0};
    void *policy = ww_alloc(1, search->problem.policy_type->size);

    if (survey_branches(search, branches))
        while (count && propose_one(search, branches, policy, &random))
            count--;
    for (int i = 0; i < WW_ALGORITHM_COUNT; i++) {
        free(branches[i].weights);
        free(branches[i].gains);
    }
    free(policy);
}

void ww_search_free(ww_search *search)
{
    for (size_t i = 0; i < search->count; i++) {
        free(search->at[i].policy);
        free(search->at[i].timings);
    }
    free(search->at);
}
