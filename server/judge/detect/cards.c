/* Cards of one model differ a little, and a change of card is not a change of the code. */
#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/fit.h"

/* How far two cards of one model differ until a series shows otherwise, as measured on two H100s.
 */
#define USUAL_CARD_DIFFERENCE 0.006

/* A step that comes with another card is put down to that card up to this many times their
 * difference, or up to half as many if the code changed too. */
#define DIFFERENCES_ALLOWED 5.0

/* A card's offset is drawn towards zero as if offsets had this deviation. */
#define CARD_DEVIATION 0.02

enum {
    /* One switch cannot tell an offset from a step, nor two from a step and its revert. */
    SWITCHES_FOR_OFFSET = 3,
};

static bool has_card(const ww_fit *fit, ww_span span, int card)
{
    for (size_t i = span.first; i < span.end; i++)
        if (fit->points[i].card == card)
            return true;
    return false;
}

static bool is_first_on_card(const ww_fit *fit, size_t from, size_t i)
{
    return !has_card(fit, (ww_span){from, i}, fit->points[i].card);
}

static void shift_card(ww_fit *fit, int card, double offset)
{
    for (size_t i = 0; i < fit->count; i++)
        if (fit->points[i].card == card)
            fit->levels[i] -= offset;
}

/* How far `card` lies above its neighbour at each switch to or from it. Returns their number. */
static size_t switch_differences(const ww_fit *fit, int card, double *differences)
{
    size_t count = 0;

    for (size_t i = 1; i < fit->count; i++) {
        int sign = (fit->points[i].card == card) - (fit->points[i - 1].card == card);

        if (sign)
            differences[count++] = sign * (fit->levels[i] - fit->levels[i - 1]);
    }
    return count;
}

void ww_cards_from_switches(ww_fit *fit)
{
    double *differences = ww_alloc(fit->count, sizeof *differences);

    for (size_t i = 0; i < fit->count; i++)
        fit->levels[i] = fit->points[i].level;
    for (size_t i = 1; i < fit->count; i++) {
        if (!is_first_on_card(fit, 0, i))
            continue;
        size_t switches = switch_differences(fit, fit->points[i].card, differences);
        if (switches >= SWITCHES_FOR_OFFSET)
            shift_card(fit, fit->points[i].card, ww_median(differences, switches));
    }
    free(differences);
}

/* The offset that is left in `levels`, drawn towards no offset at all where few points show it. */
static double remaining_offset(const ww_fit *fit, size_t first_on_card)
{
    int card = fit->points[first_on_card].card;
    double applied = fit->points[first_on_card].level - fit->levels[first_on_card];
    double precision = 1 / (CARD_DEVIATION * CARD_DEVIATION);
    double pull = -applied * precision;

    for (size_t s = 0; s < fit->segments.count; s++) {
        ww_span span = fit->segments.at[s];
        double level = ww_span_level(fit, span), sums[2] = {0}, weights[2] = {0};

        for (size_t i = span.first; i < span.end; i++) {
            double distance = fit->levels[i] - level, deviation = fit->deviations[i];
            double weight = 1 / fmax(deviation * deviation, distance * distance / 4);

            sums[fit->points[i].card == card] += weight * distance;
            weights[fit->points[i].card == card] += weight;
        }
        if (weights[0] > 0 && weights[1] > 0) {
            double weight = 1 / (1 / weights[0] + 1 / weights[1]);

            pull += weight * (sums[1] / weights[1] - sums[0] / weights[0]);
            precision += weight;
        }
    }
    return pull / precision;
}

void ww_cards_from_segments(ww_fit *fit)
{
    double *differences = ww_alloc(fit->count, sizeof *differences);

    for (size_t i = 1; i < fit->count; i++) {
        int card = fit->points[i].card;

        if (is_first_on_card(fit, 0, i) &&
            switch_differences(fit, card, differences) >= SWITCHES_FOR_OFFSET)
            shift_card(fit, card, remaining_offset(fit, i));
    }
    free(differences);
}

static size_t count_cards(const ww_fit *fit, ww_span span)
{
    size_t cards = 0;

    for (size_t i = span.first; i < span.end; i++)
        cards += is_first_on_card(fit, span.first, i);
    return cards;
}

/* NAN if the card measured none of the span. */
static double median_on_card(const ww_fit *fit, ww_span span, int card)
{
    double *levels = ww_alloc(ww_span_size(span), sizeof *levels);
    size_t count = 0;

    for (size_t i = span.first; i < span.end; i++)
        if (fit->points[i].card == card)
            levels[count++] = fit->levels[i];
    double median = count ? ww_median(levels, count) : NAN;
    free(levels);
    return median;
}

/* The root mean square of the jumps at changes of card before `end`, less the noise in them. The
 * usual figure counts as one such jump. */
static double card_difference(const ww_fit *fit, size_t end)
{
    double squares = 0, switches = 0;

    for (size_t i = 1; i < end; i++) {
        if (fit->points[i].card == fit->points[i - 1].card || ww_code_changed(fit, i))
            continue;
        double jump =
            fmin(fabs(fit->points[i].level - fit->points[i - 1].level), WW_LARGE_DIFFERENCE);

        squares += jump * jump - 2 * fit->noise * fit->noise;
        switches++;
    }
    return sqrt((fmax(0, squares) + USUAL_CARD_DIFFERENCE * USUAL_CARD_DIFFERENCE) /
                (switches + 1));
}

static double allowance_for_one_card(const ww_fit *fit, size_t cut)
{
    double allowance = DIFFERENCES_ALLOWED * card_difference(fit, cut);

    if (fit->points[cut].code == WW_CODE_SAME)
        return WW_LARGE_DIFFERENCE;
    return fmin(WW_LARGE_DIFFERENCE, ww_code_changed(fit, cut) ? allowance / 2 : allowance);
}

double ww_card_allowance(const ww_fit *fit, double rise, ww_span before, ww_span after)
{
    if (count_cards(fit, (ww_span){before.first, after.end}) == 1)
        return 0;
    for (size_t i = after.first; i < after.end; i++) {
        int card = fit->points[i].card;

        if (is_first_on_card(fit, after.first, i) &&
            (median_on_card(fit, after, card) - median_on_card(fit, before, card)) / rise > 0.5)
            return 0;
    }
    /* Among many cards the offsets average out, and are part of the noise. */
    return allowance_for_one_card(fit, after.first) /
           (double)WW_MIN(count_cards(fit, before), count_cards(fit, after));
}
