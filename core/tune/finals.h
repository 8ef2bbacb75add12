/* The finals: the finalists are measured afresh beside the present candidate, in rounds with a new
 * process each. One wins only by a gain beyond the noise between those rounds. The caller measures.
 */
#ifndef WW_CORE_TUNE_FINALS_H
#define WW_CORE_TUNE_FINALS_H

#include "core/tune/finalists.h"

enum {
    WW_LEAST_FINAL_ROUNDS = 4
};

typedef enum {
    WW_FINAL_UNMEASURED, /* it failed, or has too few rounds */
    WW_FINAL_NO_GAIN,
    WW_FINAL_UNSURE,
    WW_FINAL_LOSES_A_STATE,
    WW_FINAL_BETTER,
} ww_final_verdict;

/* Its figures are logarithms of times, and their differences from the present candidate's. */
typedef struct {
    size_t candidate;
    struct {
        double *at;
        size_t count;
    } log_ns; /* the caller pushes one for each state, round after round */

    /* ww_final_judge sets the rest. */
    ww_final_verdict verdict;
    size_t rounds;
    double mean, margin; /* the margin is half the width of the mean's 95% interval */
    double worst;
    size_t worst_state;
    double present_log_ns; /* the mean in those rounds */
} ww_entrant;

typedef struct {
    ww_entrant at[1 + WW_MAX_FINALISTS]; /* the present candidate is the first */
    size_t count;
} ww_final;

ww_final ww_final_start(const ww_finalists *finalists);

/* The time to keep for the finals, which take `planned_s` with all their rounds and `least_s` with
 * the least. */
double ww_finals_reserve(double planned_s, double least_s, double budget_s);

/* Whether to take the round with this number, from 0. Those beyond the least have to fit. */
bool ww_finals_go_on(int round, double spent_s, double allowed_s);

/* Judges every entrant and returns the winner, which is the first if no other is better. */
const ww_entrant *ww_final_judge(const ww_search *search, ww_final *final);

void ww_final_free(ww_final *final);

#endif
