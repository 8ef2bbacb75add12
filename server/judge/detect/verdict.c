/* How much evidence a change needs. Evidence is a natural logarithm of odds, so what is known about
 * a commit beforehand simply adds to what the times show. */
#include <math.h>

#include "core/base/alloc.h"
#include "server/judge/detect/fit.h"

/* Each series has its own chance of a false alarm, so the bar for confirming rises with their
 * number: under the model, evidence E arises by chance about as often as exp(-E * 3/4). The base is
 * set for less than one false failure in a hundred nights. */
#define CONFIRMING_BASE 3.4
#define CONFIRMING_PER_LOG_SERIES (4.0 / 3.0)
#define LEAST_CONFIRMING 7.0

/* That holds for two runs. In a large suite, chance more often gives one run that is far off, or a
 * small step in a series whose noise happened to look low, so there the bar rises faster. */
#define CONFIRMING_PER_LOG_SERIES_UNLESS_TWO 2.15

/* However small the suite, a single run that nothing backs must be about 10 deviations off. */
#define LEAST_CONFIRMING_ALONE 8.0

/* A provisional change fails no job, so its bar rises only so far: from one run that is 3.5
 * deviations off to one that is 6.5 off. */
#define PROVISIONAL_BASE 3.8
#define PROVISIONAL_PER_LOG_SERIES 0.7
#define MOST_PROVISIONAL 6.3

/* The older a cut, the more chances it has had to look good by luck. */
#define PROVISIONAL_PER_LOG_RUNS 2.5

/* A commit that moves other series is up to 12 times as likely to move this one. */
#define OTHER_SERIES_WEIGHT 1.3
#define MOST_OTHER_SERIES_EVIDENCE 2.5

/* The same code can still take another time, through its host code, its data or the machine. */
#define SAME_CODE_EVIDENCE (-2.0)

/* Machines wander by a deviation or two for weeks, which no amount of evidence tells from a step.
 */
#define SMALLEST_STEP_IN_DEVIATIONS 2.5

double ww_code_evidence_at(const ww_fit *fit, size_t i)
{
    if (fit->points[i].code == WW_CODE_SAME && !fit->points[i].new_conditions)
        return SAME_CODE_EVIDENCE;
    /* Where every commit changes the code, a change singles out none. */
    return ww_code_changed(fit, i) ? WW_CODE_CHANGE_EVIDENCE * (1 - fit->code_change_share) : 0;
}

bool ww_code_singles_out(const ww_fit *fit, size_t i)
{
    return ww_code_changed(fit, i) && fit->code_change_share <= 0.5;
}

static double other_series_evidence(const ww_fit *fit, size_t i)
{
    double odds = (1.0 + fit->points[i].jumps_in_run) / (1 + fit->usual_jumps);

    return fmin(MOST_OTHER_SERIES_EVIDENCE, fmax(0, OTHER_SERIES_WEIGHT * log(odds)));
}

ww_verdict ww_weigh(const ww_fit *fit, double evidence, size_t runs)
{
    double log_series = log((double)WW_MAX(fit->sensitivity.series_count, 1));
    double confirming = fmax(runs > 1 ? LEAST_CONFIRMING : LEAST_CONFIRMING_ALONE,
                             CONFIRMING_BASE + CONFIRMING_PER_LOG_SERIES * log_series);
    double provisional =
        fmin(MOST_PROVISIONAL, PROVISIONAL_BASE + PROVISIONAL_PER_LOG_SERIES * log_series) +
        PROVISIONAL_PER_LOG_RUNS * log((double)runs);

    if (runs != 2)
        confirming = fmax(confirming, CONFIRMING_PER_LOG_SERIES_UNLESS_TWO * log_series);
    if (evidence >= confirming)
        return WW_VERDICT_CONFIRMED;
    if (evidence >= provisional && runs < WW_DECIDING_RUNS)
        return WW_VERDICT_PROVISIONAL;
    return WW_VERDICT_SAME;
}

ww_judgement ww_judge_cut(const ww_fit *fit, ww_span before, ww_span after)
{
    size_t runs = fit->count - before.end;
    double times = ww_evidence(fit, before, after);
    /* The circumstances can back what the times suggest, but never stand in for them. */
    double alone = times + fmin(times, ww_code_evidence_at(fit, after.first));
    double evidence = alone + other_series_evidence(fit, after.first);
    ww_verdict verdict = ww_weigh(fit, evidence, runs);

    /* Other series that moved in the same run are no confirmation, since one disturbance can move
     * them all. */
    if (verdict == WW_VERDICT_CONFIRMED && runs == 1 && ww_weigh(fit, alone, runs) != verdict)
        verdict = WW_VERDICT_PROVISIONAL;
    /* When the GPU is given the very same work, one run that is off is more often a disturbance
     * than a change in host code or data. */
    if (verdict == WW_VERDICT_CONFIRMED && runs == 1 && fit->points[after.first].same_kernels)
        verdict = WW_VERDICT_PROVISIONAL;
    return (ww_judgement){evidence, verdict};
}

bool ww_is_reportable(const ww_fit *fit, double rise, ww_span before, ww_span after)
{
    double least = fmax(fit->sensitivity.floor, ww_card_allowance(fit, rise, before, after));

    return fabs(expm1(rise)) >= least &&
           fabs(rise) >= SMALLEST_STEP_IN_DEVIATIONS * fit->noises[after.end - 1];
}
