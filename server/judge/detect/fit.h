/* The model behind the detector: a series is a level that is constant between a few cuts, plus an
 * offset for each card, plus noise with heavy tails (Student's t with three degrees of freedom).
 * Costs and evidence are log-likelihoods under that model. */
#ifndef WW_SERVER_JUDGE_DETECT_FIT_H
#define WW_SERVER_JUDGE_DETECT_FIT_H

#include "server/judge/detect/detect.h"

/* The points first..end-1. */
typedef struct {
    size_t first, end;
} ww_span;

typedef struct {
    const ww_point *points;
    size_t count;
    ww_sensitivity sensitivity;
    double *levels;     /* each point's, less its card's offset */
    double noise;       /* the deviation of one run's level */
    double *noises;     /* at each point: `noise`, or more where the series is clearly noisier */
    double *deviations; /* of each point: its noise, or more for a disturbed result */
    double usual_jumps, usual_run_size; /* the medians of the points' figures */
    double code_change_share;           /* of the commits, those that changed the code */
    struct {
        ww_span *at;
        size_t count;
    } segments; /* in order, and covering every point */
} ww_fit;

/* fit.c */

/* Learns the noise, the cards' offsets and the segments of at least one point. Every cut that is
 * left has enough evidence to be at least provisional. */
ww_fit ww_fit_series(const ww_point *points, size_t count, const ww_sensitivity *sensitivity);
void ww_fit_free(ww_fit *fit);

/* likelihood.c */

/* What it costs to explain point `i` by `level`. */
double ww_point_cost(const ww_fit *fit, size_t i, double level);
double ww_span_cost(const ww_fit *fit, ww_span span, double level);

/* The level that explains the span best. */
double ww_span_level(const ww_fit *fit, ww_span span);

/* How much better two levels explain the spans than one. */
double ww_evidence(const ww_fit *fit, ww_span before, ww_span after);

/* verdict.c */

/* Other code or parameters are some 50 times as likely to take another time. */
#define WW_CODE_CHANGE_EVIDENCE 4.0

typedef struct {
    double evidence;
    ww_verdict verdict;
} ww_judgement;

/* Weighs a cut between two spans, from their times and from what else happened at the commit. It
 * takes no account of the series' excursions. */
ww_judgement ww_judge_cut(const ww_fit *fit, ww_span before, ww_span after);

/* What `evidence` amounts to when `runs` runs have been made since the cut. */
ww_verdict ww_weigh(const ww_fit *fit, double evidence, size_t runs);

/* The evidence for a cut before point `i` from what is known about its code and parameters. It is
 * negative if they are known to be the same. */
double ww_code_evidence_at(const ww_fit *fit, size_t i);

/* Whether the code changed at point `i`, in a series whose code stays the same at most commits. */
bool ww_code_singles_out(const ww_fit *fit, size_t i);

/* Whether a difference of levels between the spans is large enough to report. */
bool ww_is_reportable(const ww_fit *fit, double rise, ww_span before, ww_span after);

/* noise.c: the first two set `noise`, `noises` and `deviations`. */

/* From the differences of successive levels, which a few steps hardly disturb. */
void ww_noise_from_differences(ww_fit *fit);

/* From the distances to the segments' levels, which is more precise once those are known. */
void ww_noise_from_segments(ww_fit *fit);

/* The root mean square of the distances, with spikes clipped. `deviation` is a first guess. */
double ww_clipped_deviation(const double *distances, size_t count, double deviation);

/* stretches.c */

/* Sets `noises` from `noise`, and from the stretches in which the series is far noisier. */
void ww_find_noisy_stretches(ww_fit *fit);

/* cards.c */

/* Sets `levels`, comparing the results on either side of each change of card. */
void ww_cards_from_switches(ww_fit *fit);

/* Refines `levels`, comparing the cards within each segment. */
void ww_cards_from_segments(ww_fit *fit);

/* How much of a rise between the spans is put down to their cards: none if one card saw most of it
 * by itself. */
double ww_card_allowance(const ww_fit *fit, double rise, ww_span before, ww_span after);

/* excursions.c */

/* Among the points before `end`. */
ww_flakiness ww_count_excursions(const ww_fit *fit, size_t end);

/* Whether the step between the spans is more than the series has done before and then undone. */
bool ww_is_beyond_excursions(const ww_fit *fit, ww_span before, ww_span after);

/* partition.c */

/* Sets `segments` to those with the least cost, given a price for each cut. */
void ww_partition(ww_fit *fit);

/* drift.c */

/* Whether one steady slope explains the `count` segments from `segment` on better than the cuts
 * between them do. If so, sets the place and the levels of `step`. */
bool ww_find_drift(const ww_fit *fit, size_t segment, size_t count, ww_step *step);

static inline size_t ww_span_size(ww_span span)
{
    return span.end - span.first;
}

static inline bool ww_code_changed(const ww_fit *fit, size_t i)
{
    return fit->points[i].code == WW_CODE_CHANGED;
}

/* A cut can lie only between commits, or where a commit is measured under new conditions. */
static inline bool ww_begins_commit(const ww_fit *fit, size_t i)
{
    return i == 0 || fit->points[i].commit != fit->points[i - 1].commit ||
           fit->points[i].new_conditions;
}

#endif
