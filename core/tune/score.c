#include "core/tune/score.h"

#include <math.h>

#define IN_CONTENTION 0.04
#define HARMLESS_LOSS 0.01
#define LOSS_PENALTY 3

void ww_timing_add(ww_timing *timing, double log_ns, int samples)
{
    timing->samples += samples;
    timing->log_ns += (log_ns - timing->log_ns) * samples / timing->samples;
}

double ww_candidate_gap(const ww_candidate *candidate, const ww_candidate *other, size_t states)
{
    double sum = 0;

    for (size_t i = 0; i < states; i++)
        sum += candidate->timings[i].log_ns - other->timings[i].log_ns;
    return sum / (double)states;
}

/* A slowdown in one state weighs more than a gain in the others, so that no state is sacrificed. */
void ww_search_score(const ww_search *search, ww_candidate *candidate)
{
    const ww_candidate *present = &search->at[WW_PRESENT];
    double mean = ww_candidate_gap(candidate, present, search->states), excess = 0;

    for (size_t i = 0; i < search->states; i++)
        excess = fmax(excess, candidate->timings[i].log_ns - present->timings[i].log_ns -
                                  fmax(mean, 0) - HARMLESS_LOSS);
    candidate->score = mean + LOSS_PENALTY * excess;
}

size_t ww_search_contenders(const ww_search *search, int enough_samples,
                            size_t contenders[WW_MAX_CONTENDERS])
{
    size_t leaders[WW_MAX_CONTENDERS], found = 0;
    size_t count = ww_search_rank(search, leaders, WW_MAX_CONTENDERS);

    for (size_t i = 0; i < count; i++) {
        const ww_candidate *leader = &search->at[leaders[i]];
        int samples = leader->timings[search->states - 1].samples;

        if (leaders[i] != WW_PRESENT && samples && samples < enough_samples &&
            leader->score < search->at[leaders[0]].score + IN_CONTENTION)
            contenders[found++] = leaders[i];
    }
    return found;
}
