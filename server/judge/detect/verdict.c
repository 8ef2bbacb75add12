/* How much evidence a change needs. Evidence is a natural logarithm of odds, so what is known about
 * a commit beforehand simply adds to what the times show. */
#include <math.h>

#include "core/base/alloc.h"
#include "server/judge/detect/fit.h"

/* Each series has its own chance of a false alarm, so the bar for confirming rises with their
 * number. These are set for less than one false failure in a hundred nights. */
#define CONFIRMING_BASE (-0.7)
#define CONFIRMING_PER_LOG_SERIES 2.25
#define LEAST_CONFIRMING 7.0

/* That slope takes a suite from the noise of real cards to the worst that the model allows. Beyond,
 * the model's own suffices: evidence E arises by chance about as often as exp(-E * 3/4). */
#define LARGE_SUITE 2048.0
#define CONFIRMING_PER_LOG_SERIES_BEYOND (4.0 / 3.0)

/* However small the suite, a run that nothing backs must be about 10 deviations off. */
#define LEAST_CONFIRMING_ALONE 8.0

/* A provisional change fails no job, so its bar rises only so far: from one run that is 3.5
 * deviations off to one that is 6.5 off. */
#define PROVISIONAL_BASE 3.8
#define PROVISIONAL_PER_LOG_SERIES 0.7
#define MOST_PROVISIONAL 6.3

/* The older a cut, the more chances it has had to look good by luck. */
#define PROVISIONAL_PER_LOG_RUNS 2.5

/* A commit that moves other series is up to 12 times as likely to move this one. */
#define COMPANY_WEIGHT 1.3
#define MOST_COMPANY_EVIDENCE 2.5

/* Machines wander by a deviation or two for weeks, which no amount of evidence tells from a step.
 */
#define SMALLEST_STEP_IN_DEVIATIONS 2.3

double ww_suspicion(const ww_fit *fit, size_t i)
{
    size_t commits = 0, altered = 0;

    if (!fit->points[i].altered)
        return 0;
    for (size_t other = 1; other < fit->count; other++) {
        if (ww_begins_commit(fit, other)) {
            commits++;
            altered += other != i && fit->points[other].altered;
        }
    }
    /* Where every commit alters the code, an alteration singles out none. */
    return WW_ALTERATION_EVIDENCE * (1 - (double)altered / (double)WW_MAX(commits, 1));
}

static double company(const ww_fit *fit, size_t i)
{
    double odds = (1.0 + fit->points[i].movers) / (1 + fit->usual_movers);

    return fmin(MOST_COMPANY_EVIDENCE, fmax(0, COMPANY_WEIGHT * log(odds)));
}

ww_verdict ww_weigh(const ww_fit *fit, double evidence, size_t runs)
{
    double series = (double)WW_MAX(fit->sensitivity.series_count, 1);
    double confirming =
        fmax(LEAST_CONFIRMING,
             CONFIRMING_BASE + CONFIRMING_PER_LOG_SERIES * log(fmin(series, LARGE_SUITE)) +
                 CONFIRMING_PER_LOG_SERIES_BEYOND * log(fmax(series / LARGE_SUITE, 1)));
    double provisional =
        fmin(MOST_PROVISIONAL, PROVISIONAL_BASE + PROVISIONAL_PER_LOG_SERIES * log(series)) +
        PROVISIONAL_PER_LOG_RUNS * log((double)runs);

    if (evidence >= confirming && (runs > 1 || evidence >= LEAST_CONFIRMING_ALONE))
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
    double alone = times + fmin(times, ww_suspicion(fit, after.first));
    double evidence = alone + company(fit, after.first);
    ww_verdict verdict = ww_weigh(fit, evidence, runs);

    /* A sick machine also moves many series at once, so company confirms no single run. */
    if (verdict == WW_VERDICT_CONFIRMED && runs == 1 && ww_weigh(fit, alone, runs) != verdict)
        verdict = WW_VERDICT_PROVISIONAL;
    return (ww_judgement){evidence, verdict};
}

bool ww_is_reportable(const ww_fit *fit, double rise, ww_span before, ww_span after)
{
    double least = fmax(fit->sensitivity.floor, ww_card_allowance(fit, rise, before, after));

    return fabs(expm1(rise)) >= least && fabs(rise) >= SMALLEST_STEP_IN_DEVIATIONS * fit->noise;
}
