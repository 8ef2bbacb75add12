#include "bench/output/figures.h"

#include <math.h>
#include <string.h>

static bool same_state(const ww_result *a, const ww_result *b)
{
    return !strcmp(a->benchmark, b->benchmark) && json_equal(a->axes, b->axes);
}

/* A state's results are next to each other. */
static size_t first_of_state(const ww_run *run, size_t index)
{
    while (index && same_state(&run->results.at[index - 1], &run->results.at[index]))
        index--;
    return index;
}

ww_figures ww_figures_of(const ww_run *run, size_t index)
{
    const ww_result *result = &run->results.at[index];
    ww_figures figures = {ww_result_summary(result), .share_of_ceiling = NAN, .speed_up = NAN};
    double ns = figures.summary.median;
    double items = (double)result->items;
    bool is_ranked = result->role == WW_ROLE_CANDIDATE, beats_one = false, is_beaten = false;

    figures.noise =
        figures.summary.sample_count < 2 ? NAN : (figures.summary.q3 - figures.summary.q1) / ns;
    figures.bytes_per_second = result->bytes ? (double)result->bytes / ns * 1e9 : NAN;
    figures.items_per_second =
        items > 0 && result->role != WW_ROLE_CEILING ? items / ns * 1e9 : NAN;
    for (size_t i = first_of_state(run, index);
         i < run->results.count && same_state(&run->results.at[i], result); i++) {
        const ww_result *other = &run->results.at[i];
        double other_ns = ww_result_summary(other).median;

        if (other->role == WW_ROLE_CEILING && result->role != WW_ROLE_CEILING &&
            isnan(figures.share_of_ceiling))
            figures.share_of_ceiling = other_ns / ns;
        if (other->role == WW_ROLE_PEER && is_ranked && !figures.peer) {
            figures.speed_up = other_ns / ns;
            figures.peer = other->policy;
        }
        beats_one |= other->role == WW_ROLE_CANDIDATE && ns < other_ns;
        is_beaten |= other->role == WW_ROLE_CANDIDATE && ns > other_ns;
    }
    figures.is_fastest = is_ranked && beats_one && !is_beaten;
    return figures;
}

void ww_collect_axes(const ww_run *run, const char *benchmark, ww_strings *names)
{
    const char *name;
    json_t *value;

    for (size_t i = 0; i < run->results.count; i++)
        if (!benchmark || !strcmp(run->results.at[i].benchmark, benchmark))
            json_object_foreach (run->results.at[i].axes, name, value)
                ww_strings_add_once(names, name);
}
