#include "core/tune/finals.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"

#define MOST_FOR_FINALS 0.4 /* of the budget */
#define FALSE_WIN_CHANCE 0.01

/* In the logarithm of the time. A smaller gain is one that `check` would not report either. */
#define LEAST_GAIN 0.01
#define MOST_LOSS 0.02 /* in any one state */

ww_final ww_final_start(const ww_finalists *finalists)
{
    ww_final final = {{{WW_PRESENT}}, 1};

    for (size_t i = 0; i < finalists->count; i++)
        final.at[final.count++].candidate = finalists->at[i];
    return final;
}

double ww_finals_reserve(double planned_s, double least_s, double budget_s)
{
    return fmax(fmin(planned_s, MOST_FOR_FINALS * budget_s), least_s);
}

bool ww_finals_go_on(int round, double spent_s, double allowed_s)
{
    return round < WW_LEAST_FINAL_ROUNDS || spent_s * (round + 1) / round <= allowed_s;
}

/* Each round gives one difference, the mean over the states. Returns their standard error. */
static double compare(const ww_entrant *present, size_t states, ww_entrant *entrant)
{
    size_t rounds = entrant->rounds;
    double *by_round = ww_alloc(rounds, sizeof *by_round), squares = 0;

    entrant->worst = -INFINITY;
    for (size_t state = 0; state < states; state++) {
        double in_state = 0;

        for (size_t round = 0; round < rounds; round++) {
            size_t i = round * states + state;
            double difference = entrant->log_ns.at[i] - present->log_ns.at[i];

            by_round[round] += difference / (double)states;
            in_state += difference / (double)rounds;
            entrant->present_log_ns += present->log_ns.at[i] / (double)(states * rounds);
        }
        entrant->mean += in_state / (double)states;
        if (in_state > entrant->worst) {
            entrant->worst = in_state;
            entrant->worst_state = state;
        }
    }
    for (size_t round = 0; round < rounds; round++)
        squares += (by_round[round] - entrant->mean) * (by_round[round] - entrant->mean);
    free(by_round);
    return sqrt(squares / (double)(rounds - 1) / (double)rounds);
}

/* A paired test over the rounds that both have. */
static ww_final_verdict judge(const ww_entrant *present, size_t states, ww_entrant *entrant)
{
    entrant->rounds = WW_MIN(present->log_ns.count, entrant->log_ns.count) / states;
    if (entrant->rounds < WW_LEAST_FINAL_ROUNDS)
        return WW_FINAL_UNMEASURED;
    double error = compare(present, states, entrant);

    entrant->margin = ww_t_quantile(0.025, entrant->rounds - 1) * error;
    if (entrant->mean >= -LEAST_GAIN)
        return WW_FINAL_NO_GAIN;
    if (entrant->mean + ww_t_quantile(FALSE_WIN_CHANCE, entrant->rounds - 1) * error >= 0)
        return WW_FINAL_UNSURE;
    return entrant->worst < MOST_LOSS ? WW_FINAL_BETTER : WW_FINAL_LOSES_A_STATE;
}

const ww_entrant *ww_final_judge(const ww_search *search, ww_final *final)
{
    const ww_entrant *best = final->at;

    for (ww_entrant *entrant = final->at; entrant < final->at + final->count; entrant++) {
        size_t changes = ww_changed_fields(search, entrant->candidate);
        size_t winners_changes = ww_changed_fields(search, best->candidate);
        /* Of two that are as good, the one that changes fewer fields wins. */
        double handicap = WW_AS_GOOD * ((changes > winners_changes) - (changes < winners_changes));

        entrant->verdict = judge(final->at, search->states, entrant);
        if (entrant->verdict == WW_FINAL_BETTER && entrant->mean + handicap < best->mean)
            best = entrant;
    }
    return best;
}

void ww_final_free(ww_final *final)
{
    for (size_t i = 0; i < final->count; i++)
        free(final->at[i].log_ns.at);
    *final = (ww_final){0};
}
