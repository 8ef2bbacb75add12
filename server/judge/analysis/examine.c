#include "server/judge/analysis/examine.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "server/judge/analysis/sample.h"

/* The level of an exact metric is that of a point, whose value is known without rounding errors. */
static double value_near(const ww_sample *taken, size_t point, double level)
{
    return level == taken->points[point].level
               ? ww_scale_statistic(&taken->scale, taken->results[point])
               : ww_scale_value(&taken->scale, level);
}

static bool is_new_card(const ww_sample *taken, size_t point)
{
    for (size_t i = 0; i < point; i++)
        if (taken->points[i].card == taken->points[point].card)
            return false;
    return true;
}

static ww_change step_change(const ww_sample *taken, const ww_step *step)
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

static ww_sensitivity tail_sensitivity(const ww_trend *trend)
{
    ww_sensitivity sensitivity = trend->sensitivity;

    sensitivity.floor = fmax(sensitivity.floor, WW_TAIL_FLOOR);
    return sensitivity;
}

/* Whether a step of the means goes well beyond what the levels did between the same points. */
static bool goes_beyond_level(const ww_sample *taken, const ww_point *tails, size_t previous,
                              size_t first, double rise)
{
    double beyond = tails[first].level - taken->points[first].level -
                    (tails[previous].level - taken->points[previous].level);

    return expm1(copysign(1, rise) * beyond) >= WW_TAIL_FLOOR;
}

static void find_tail_steps(const ww_trend *trend, const ww_sample *taken, ww_changes *found)
{
    ww_sensitivity sensitivity = tail_sensitivity(trend);
    ww_point *tails = ww_tail_points(trend, taken);
    ww_steps steps = tails ? ww_find_steps(tails, taken->count, &sensitivity) : (ww_steps){0};

    for (const ww_step *step = steps.at; step < steps.at + steps.count; step++) {
        if (goes_beyond_level(taken, tails, step->previous, step->first,
                              step->after - step->before)) {
            *WW_PUSH(found) = step_change(taken, step);
            found->at[found->count - 1].tail = true;
        }
    }
    free(steps.at);
    free(tails);
}

static ww_flakiness find_steps(const ww_trend *trend, const ww_sample *taken, ww_changes *found)
{
    ww_steps steps = ww_find_steps(taken->points, taken->count, &trend->sensitivity);

    for (size_t i = 0; i < steps.count; i++)
        *WW_PUSH(found) = step_change(taken, &steps.at[i]);
    free(steps.at);
    find_tail_steps(trend, taken, found);
    return steps.flakiness;
}

ww_change ww_untimed_at(const ww_trend *trend, const ww_measurement *previous, size_t commit)
{
    bool gap = ww_trend_is_gap(trend, commit);

    return (ww_change){
        .kind = gap ? WW_CHANGE_MISSING : WW_CHANGE_FAILURE,
        .worse = true,
        .confirmed = true,
        .new_card = true,
        .previous_run = previous ? previous->run : 0,
        .run = ww_trend_newest(trend, commit)->run,
        .before = previous ? ww_measurement_value(previous) : NAN,
        .after = NAN,
        .noise = NAN,
        .status = gap ? WW_STATUS_OK : ww_trend_newest(trend, commit)->status,
    };
}

/* Each stretch of commits with one status other than ok is a change. */
static void find_untimed(const ww_trend *trend, size_t first, size_t end, ww_changes *found)
{
    const ww_measurement *previous = NULL;

    for (size_t commit = first, next = first; commit < end; commit = next) {
        ww_status status = ww_trend_newest(trend, commit)->status;

        while (next < end && ww_trend_newest(trend, next)->status == status)
            next++;
        if (status != WW_STATUS_OK && !trend->commits.at[commit].follows_other_metric) {
            ww_change *change = WW_PUSH(found);

            *change = ww_untimed_at(trend, previous, commit);
            change->fixed_run = next < end ? ww_trend_newest(trend, next)->run : 0;
        }
        if (status != WW_STATUS_SKIPPED)
            previous = ww_trend_newest(trend, next - 1);
    }
}

static ww_change lead_change(const ww_sample *own, const ww_sample *rivals, const ww_lead *lead)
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

static void find_leads(const ww_trend *trend, const ww_sample *taken, size_t first, size_t end,
                       ww_changes *found)
{
    ww_sample pair[] = {ww_empty_sample(trend, first, end), ww_empty_sample(trend, first, end)};
    ww_sample *own = &pair[0], *rivals = &pair[1];

    for (size_t i = 0; i < taken->count; i++) {
        const ww_measurement *rival = ww_trend_rival(trend, taken->results[i]);

        if (rival) {
            ww_sample_add(trend, taken->points[i].commit, taken->results[i], own);
            ww_sample_add(trend, taken->points[i].commit, rival, rivals);
        }
    }
    ww_set_levels(pair, WW_COUNT(pair));
    ww_leads leads = ww_find_leads(own->points, rivals->points, own->count, &trend->sensitivity);
    for (size_t i = 0; i < leads.count; i++)
        *WW_PUSH(found) = lead_change(own, rivals, &leads.at[i]);
    free(leads.at);
    ww_sample_free(own);
    ww_sample_free(rivals);
}

ww_flakiness ww_examine(const ww_trend *trend, size_t first, size_t end, ww_changes *found)
{
    find_untimed(trend, first, end, found);
    if (trend->better == WW_BETTER_NONE)
        return (ww_flakiness){0};
    ww_sample taken = ww_take_sample(trend, first, end);
    ww_flakiness flakiness = find_steps(trend, &taken, found);

    find_leads(trend, &taken, first, end, found);
    ww_sample_free(&taken);
    return flakiness;
}

static ww_change end_change(const ww_sample *taken, size_t split, const ww_difference *difference)
{
    ww_change step = step_change(taken, &(ww_step){split - 1, split, difference->before,
                                                   difference->after, difference->noise,
                                                   difference->verdict == WW_VERDICT_CONFIRMED});

    step.run = taken->results[taken->count - 1]->run;
    return step;
}

static size_t count_before(const ww_sample *taken, size_t commit)
{
    size_t count = 0;

    while (taken->points[count].commit < commit)
        count++;
    return count;
}

ww_verdict ww_examine_ends(const ww_trend *trend, size_t first, size_t split, ww_change *step)
{
    ww_sample taken = ww_take_sample(trend, first, trend->commits.count);
    ww_sensitivity sensitivity = tail_sensitivity(trend);
    ww_point *tails = ww_tail_points(trend, &taken);
    size_t base_count = count_before(&taken, split);
    ww_difference level =
        ww_compare_ends(taken.points, base_count, taken.count, &trend->sensitivity);
    ww_difference tail =
        tails ? ww_compare_ends(tails, base_count, taken.count, &sensitivity) : level;
    bool tail_is_worse = tails && tail.verdict >= WW_VERDICT_PROVISIONAL &&
                         tail.after > tail.before &&
                         (tail.verdict >= level.verdict || level.after < level.before) &&
                         goes_beyond_level(&taken, tails, base_count - 1, taken.count - 1, 1);

    *step = end_change(&taken, base_count, tail_is_worse ? &tail : &level);
    step->tail = tail_is_worse;
    free(tails);
    ww_sample_free(&taken);
    return tail_is_worse ? tail.verdict : level.verdict;
}

bool ww_levels_alone_confirm(const ww_trend *trend, size_t first, size_t split)
{
    ww_sample taken = ww_take_sample(trend, first, trend->commits.count);

    for (ww_point *point = taken.points; point < taken.points + taken.count; point++)
        point->spread = point->round_error = NAN;
    ww_difference level = ww_compare_ends(taken.points, count_before(&taken, split), taken.count,
                                          &trend->sensitivity);
    /* Without the samples, the noise of a young series is only a high guess. */
    ww_verdict enough = ww_noise_is_known(taken.points, taken.count) ? WW_VERDICT_CONFIRMED
                                                                     : WW_VERDICT_PROVISIONAL;
    ww_sample_free(&taken);
    return level.verdict >= enough;
}

bool ww_trend_shows_noise(const ww_trend *trend, size_t first)
{
    ww_sample taken = ww_take_sample(trend, first, trend->commits.count);
    bool known = ww_noise_is_known(taken.points, taken.count);

    ww_sample_free(&taken);
    return known;
}
