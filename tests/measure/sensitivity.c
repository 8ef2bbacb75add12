/* Prints how many deviations a step needs after a long and steady history. */
#include <math.h>
#include <stdio.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/run/stats.h"
#include "server/judge/detect/detect.h"
#include "tests/support/nights.h"

#define NOISE 0.005

enum {
    HISTORY = 48,
    MOST_RUNS = 4,
    TRIALS = 21,
};

typedef struct {
    const char *heading;
    size_t runs;
    bool confirmed;
    ww_code_evidence code;
} column;

static bool is_found(ww_point *points, const column *of, size_t series, double deviations)
{
    for (size_t i = HISTORY; i < HISTORY + of->runs; i++)
        points[i] = (ww_point){i,     NOISE * deviations,
                               NOISE, NAN,
                               NAN,   .code = i == HISTORY ? of->code : WW_CODE_UNKNOWN};
    ww_steps steps = ww_find_steps(points, HISTORY + of->runs, &(ww_sensitivity){0.01, series});
    bool found = steps.count && steps.at[steps.count - 1].first == HISTORY &&
                 (steps.at[steps.count - 1].confirmed || !of->confirmed);

    free(steps.at);
    return found;
}

/* The median over several histories. */
static double deviations_needed(const column *of, size_t series)
{
    ww_point points[HISTORY + MOST_RUNS];
    double needed[TRIALS];
    ww_random random = {1};

    for (size_t trial = 0; trial < TRIALS; trial++) {
        for (size_t i = 0; i < HISTORY; i++)
            points[i] = (ww_point){i, NOISE * normal_noise(&random), NOISE, NAN, NAN};
        needed[trial] = 1;
        while (!is_found(points, of, series, needed[trial]))
            needed[trial] *= 1.05;
    }
    return ww_median(needed, TRIALS);
}

int main(void)
{
    static const size_t suites[] = {1, 64, 512, 2048, 16384};
    static const column columns[] = {
        {"provisional, 1 run", 1},
        {"confirmed, 1 run", 1, true},
        {"with new code", 1, true, WW_CODE_CHANGED},
        {"confirmed, 2 runs", 2, true},
        {"confirmed, 4 runs", MOST_RUNS, true},
    };

    printf("%6s", "series");
    for (size_t c = 0; c < WW_COUNT(columns); c++)
        printf("%20s", columns[c].heading);
    for (size_t s = 0; s < WW_COUNT(suites); s++) {
        printf("\n%6zu", suites[s]);
        for (size_t c = 0; c < WW_COUNT(columns); c++)
            printf("%20.0f", deviations_needed(&columns[c], suites[s]));
    }
    puts("");
    return 0;
}
