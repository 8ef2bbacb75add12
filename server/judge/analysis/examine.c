#include "server/judge/analysis/examine.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"

/* Ok results, and beside each its point for the detector. */
typedef struct {
    const ww_measurement **results;
    ww_point *points;
    size_t count;
    ww_scale scale;
} sample;

static sample new_sample(const ww_trend *trend, size_t first, size_t end)
{
    size_t room = 0;

    for (size_t commit = first; commit < end; commit++)
        room += trend->commits.at[commit].count;
    return (sample){ww_alloc(room, sizeof(ww_measurement *)), ww_alloc(room, sizeof(ww_point))};
}

static void free_sample(sample *taken)
{
    free(taken->results);
    free(taken->points);
}

static bool is_altered(const ww_measurement *before, const ww_measurement *after)
{
    return (before->params && after->params && before->params != after->params) ||
           (before->code && after->code && before->code != after->code);
}

static void add_result(const ww_trend *trend, size_t commit, const ww_measurement *result,
                       sample *taken)
{
    const ww_stored_run *run = &trend->selection->history->runs[result->run];

    taken->points[taken->count] = (ww_point){
        .commit = commit,
        .spread = result->spread,
        .round_error = result->round_error,
        .card = run->card,
        .altered = taken->count && is_altered(taken->results[taken->count - 1], result),
        .movers = run->movers,
    };
    taken->results[taken->count++] = result;
}

static void set_levels(sample *samples, size_t count)
{
    ww_scale scale = {0};

    for (const sample *taken = samples; taken < samples + count; taken++)
        for (size_t i = 0; i < taken->count; i++)
            ww_scale_add(&scale, taken->results[i]);
    for (sample *taken = samples; taken < samples + count; taken++) {
        taken->scale = scale;
        for (size_t i = 0; i < taken->count; i++)
            taken->points[i].level =
                ww_scale_level(&scale, ww_scale_statistic(&scale, taken->results[i]));
    }
}

/* The level of an exact metric is that of a point, whose value is known without rounding errors. */
static double value_near(const sample *taken, size_t point, double level)
{
    return level == taken->points[point].level
               ? ww_scale_statistic(&taken->scale, taken->results[point])
               : ww_scale_value(&taken->scale, level);
}

static sample take_sample(const ww_trend *trend, size_t first, size_t end)
{
    sample taken = new_sample(trend, first, end);

    for (size_t commit = first; commit < end; commit++)
        for (size_t i = 0; ww_trend_is_ok(trend, commit) && i < trend->commits.at[commit].count;
             i++)
            add_result(trend, commit, &trend->commits.at[commit].results[i], &taken);
    set_levels(&taken, 1);
    return taken;
}

static bool is_new_card(const sample *taken, size_t point)
{
    for (size_t i = 0; i < point; i++)
        if (taken->points[i].card == taken->points[point].card)
            return false;
    return true;
}

static ww_change step_change(const sample *taken, const ww_step *step)
{
    return (ww_change){
        .kind = WW_CHANGE_STEP,
        .worse = step->after > step->before,
        .confirmed = step->confirmed,
        .gradual = step->first > step->previous + 1,
        .new_card = is_new_card(taken, step->first),
        .previous_run = taken->results[step->previous]->run,
        .run = taken->results[step->first]->run,
        .before = value_near(taken, step->previous, step->before),
        .after = value_near(taken, step->first, step->after),
        .noise = step->noise,
    };
}

static void find_steps(const ww_trend *trend, const sample *taken, ww_changes *found)
{
    ww_steps steps = ww_find_steps(taken->points, taken->count, &trend->sensitivity);

    for (size_t i = 0; i < steps.count; i++)
        *WW_PUSH(found) = step_change(taken, &steps.at[i]);
    free(steps.at);
}

ww_change ww_failure_at(const ww_trend *trend, size_t previous, size_t failed)
{
    return (ww_change){
        .kind = WW_CHANGE_FAILURE,
        .worse = true,
        .confirmed = true,
        .new_card = true,
        .previous_run = ww_trend_newest(trend, previous)->run,
        .run = ww_trend_newest(trend, failed)->run,
        .before = ww_measurement_value(ww_trend_newest(trend, previous)),
        .after = NAN,
        .noise = NAN,
    };
}

static void find_failures(const ww_trend *trend, size_t first, size_t end, ww_changes *found)
{
    for (size_t commit = first + 1; commit < end; commit++) {
        if (!ww_trend_is_ok(trend, commit - 1) || ww_trend_is_ok(trend, commit))
            continue;
        ww_change failure = ww_failure_at(trend, commit - 1, commit);
        while (commit < end && !ww_trend_is_ok(trend, commit))
            commit++;
        if (commit < end)
            failure.fixed_run = ww_trend_newest(trend, commit)->run;
        *WW_PUSH(found) = failure;
    }
}

static ww_change lead_change(const sample *own, const sample *rivals, const ww_lead *lead)
{
    double rival_level = rivals->points[lead->end - 1].level;

    return (ww_change){
        .kind = WW_CHANGE_OUTPACED,
        .worse = true,
        .confirmed = lead->confirmed,
        .new_card = is_new_card(own, lead->first),
        .previous_run = lead->first ? own->results[lead->first - 1]->run : 0,
        .run = own->results[lead->first]->run,
        .fixed_run = lead->end < own->count ? own->results[lead->end]->run : 0,
        .rival = rivals->results[lead->end - 1]->series,
        .before = ww_scale_value(&own->scale, rival_level),
        .after = ww_scale_value(&own->scale, rival_level + lead->lead),
        .noise = NAN,
    };
}

static void find_leads(const ww_trend *trend, const sample *taken, size_t first, size_t end,
                       ww_changes *found)
{
    sample pair[] = {new_sample(trend, first, end), new_sample(trend, first, end)};
    sample *own = &pair[0], *rivals = &pair[1];

    for (size_t i = 0; i < taken->count; i++) {
        const ww_measurement *rival = ww_trend_rival(trend, taken->results[i]);

        if (rival) {
            add_result(trend, taken->points[i].commit, taken->results[i], own);
            add_result(trend, taken->points[i].commit, rival, rivals);
        }
    }
    set_levels(pair, WW_COUNT(pair));
    ww_leads leads = ww_find_leads(own->points, rivals->points, own->count, &trend->sensitivity);
    for (size_t i = 0; i < leads.count; i++)
        *WW_PUSH(found) = lead_change(own, rivals, &leads.at[i]);
    free(leads.at);
    free_sample(own);
    free_sample(rivals);
}

void ww_examine(const ww_trend *trend, size_t first, size_t end, ww_changes *found)
{
    if (trend->better == WW_BETTER_NONE) {
        find_failures(trend, first, end, found);
        return;
    }
    sample taken = take_sample(trend, first, end);

    find_steps(trend, &taken, found);
    find_failures(trend, first, end, found);
    find_leads(trend, &taken, first, end, found);
    free_sample(&taken);
}

ww_verdict ww_examine_ends(const ww_trend *trend, size_t first, size_t split, ww_change *step)
{
    sample taken = take_sample(trend, first, trend->commits.count);
    size_t base_count = 0;

    while (taken.points[base_count].commit < split)
        base_count++;
    ww_difference difference =
        ww_compare_ends(taken.points, base_count, taken.count, &trend->sensitivity);
    *step = step_change(&taken,
                        &(ww_step){base_count - 1, base_count, difference.before, difference.after,
                                   difference.noise, difference.verdict == WW_VERDICT_CONFIRMED});
    step->run = taken.results[taken.count - 1]->run;
    free_sample(&taken);
    return difference.verdict;
}

bool ww_trend_shows_noise(const ww_trend *trend, size_t first)
{
    sample taken = take_sample(trend, first, trend->commits.count);
    bool known = ww_noise_is_known(taken.points, taken.count);

    free_sample(&taken);
    return known;
}

/* The direction of the scale does not matter to this question. */
static bool undoes(const ww_change *later, const ww_change *change, double floor)
{
    ww_scale scale = {0};

    if (later->kind != WW_CHANGE_STEP || later->worse == change->worse)
        return false;
    ww_scale_add_value(&scale, change->before);
    ww_scale_add_value(&scale, change->after);
    ww_scale_add_value(&scale, later->after);
    ww_step step = {.before = ww_scale_level(&scale, change->before),
                    .after = ww_scale_level(&scale, change->after),
                    .noise = change->noise};
    return ww_step_is_undone(&step, ww_scale_level(&scale, later->after), floor);
}

void ww_mark_fixed_steps(ww_changes *changes, double floor)
{
    for (size_t i = 0; i < changes->count; i++) {
        ww_change *change = &changes->at[i];

        if (change->kind != WW_CHANGE_STEP)
            continue;
        change->fixed_run = 0;
        for (const ww_change *later = change + 1;
             later < changes->at + changes->count && !change->fixed_run; later++)
            if (undoes(later, change, floor))
                change->fixed_run = later->run;
    }
}
