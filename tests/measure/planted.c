#include "tests/measure/planted.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/process.h"

#define TICK_NS 32.0 /* of the event timer on these cards */
#define SMALLEST_STEP 0.015
#define DEVIATIONS_PER_MEDIAN_DISTANCE 1.4826

enum {
    /* Steps come on a few nights, as when one commit touches many kernels. */
    BUSY_NIGHTS = 6,
    BUSY_EVERY = 8,
};

json_t *read_recording(const char *path, ww_err *err)
{
    ww_process gzip = {0};
    int rc = ww_process_run((const char *const[]){"gzip", "-dc", path, NULL}, &gzip, err);

    if (!rc && gzip.status)
        rc = WW_FAIL(err, "cannot read '%s': %s", path, ww_buf_text(&gzip.err));
    json_t *recording = rc ? NULL : ww_json_parse(ww_buf_text(&gzip.out), gzip.out.size, err);
    ww_process_free(&gzip);
    return recording;
}

static json_t *series_of(const json_t *card, size_t series)
{
    return json_array_get(json_object_get(card, "series"), series);
}

static size_t count_repeats(const json_t *card)
{
    return json_array_size(json_object_get(series_of(card, 0), "runs"));
}

static ww_result recorded_result(const json_t *card, size_t series, size_t repeat, double factor)
{
    json_t *names = series_of(card, series), *sample;
    const json_t *run = json_array_get(json_object_get(names, "runs"), repeat);
    ww_result result = {.benchmark = ww_strdup(ww_json_member(names, "benchmark")),
                        .axes = json_incref(json_object_get(names, "axes")),
                        .policy = ww_strdup(WW_DEFAULT_POLICY)};
    size_t i;

    json_array_foreach (json_object_get(run, "samples_ns"), i, sample)
        *WW_PUSH(&result.samples_ns) =
            TICK_NS * round(factor * json_number_value(sample) / TICK_NS);
    return result;
}

/* The robust deviation of the runs' medians, as a fraction. */
static double noise_of(const json_t *card, size_t series)
{
    size_t count = count_repeats(card);
    double *values = ww_alloc(count, sizeof *values);

    for (size_t i = 0; i < count; i++) {
        ww_result result = recorded_result(card, series, i, 1);

        values[i] = ww_median(result.samples_ns.at, result.samples_ns.count);
        ww_result_free(&result);
    }
    double centre = ww_median(values, count);
    for (size_t i = 0; i < count; i++)
        values[i] = fabs(values[i] / centre - 1);
    double noise = DEVIATIONS_PER_MEDIAN_DISTANCE * ww_median(values, count);
    free(values);
    return noise;
}

/* Seven in ten are slowdowns. */
static double draw_factor(double noise, ww_random *random)
{
    static const double sizes[] = {1, 1.5, 2.5, 5};
    double factor =
        1 + fmax(SMALLEST_STEP, 3 * noise) * sizes[ww_random_below(random, WW_COUNT(sizes))];

    return ww_random_below(random, 10) < 7 ? factor : 1 / factor;
}

/* One step, or else two, of which the second may undo the first. */
static void plant(size_t series, double noise, const int *busy, ww_random *random, steps *planted)
{
    size_t first = ww_random_below(random, BUSY_NIGHTS);
    size_t second = (first + 1 + ww_random_below(random, BUSY_NIGHTS - 1)) % BUSY_NIGHTS;
    double factor = draw_factor(noise, random);

    if (ww_random_below(random, 2)) {
        *WW_PUSH(planted) = (step){series, busy[first], factor};
        return;
    }
    double later = ww_random_below(random, 2) ? 1 / factor : draw_factor(noise, random);
    *WW_PUSH(planted) = (step){series, busy[WW_MIN(first, second)], factor};
    *WW_PUSH(planted) = (step){series, busy[WW_MAX(first, second)], later};
}

static void add_night(planted_history *history, const json_t *card, int night, size_t repeat)
{
    const json_t *device = json_object_get(card, "device");

    add_made_run(&history->runs,
                 &(made_run){night, .device = ww_json_member(device, "name"),
                             .card = ww_json_member(device, "uuid")},
                 NULL, 0);
    for (size_t series = 0; series_of(card, series); series++) {
        double factor = 1;

        for (size_t i = 0; i < history->steps.count; i++)
            if (history->steps.at[i].series == series && history->steps.at[i].night <= night)
                factor *= history->steps.at[i].factor;
        *WW_PUSH(&history->runs.at[night].results) = recorded_result(card, series, repeat, factor);
    }
}

planted_history plant_history(json_t **cards, size_t count, ww_random *random)
{
    planted_history history = {0};
    int busy[BUSY_NIGHTS];

    for (int i = 0; i < BUSY_NIGHTS; i++)
        busy[i] = FIRST_JUDGED_NIGHT + i * BUSY_EVERY + (int)ww_random_below(random, 3);
    for (size_t series = 0; series_of(cards[0], series); series++) {
        double noise = 0;

        if (ww_random_below(random, 2))
            continue;
        for (size_t i = 0; i < count; i++)
            noise = fmax(noise, noise_of(cards[i], series));
        plant(series, noise, busy, random, &history.steps);
    }
    size_t first = ww_random_below(random, count_repeats(cards[0]) - NIGHTS + 1);
    for (int night = 0; night < NIGHTS; night++)
        add_night(&history, cards[ww_random_below(random, count)], night, first + (size_t)night);
    return history;
}

void planted_history_free(planted_history *history)
{
    ww_runs_free(&history->runs);
    free(history->steps.at);
}

size_t planted_series_index(const planted_history *history, const json_t *entry)
{
    const ww_result *results = history->runs.at[0].results.at;
    size_t index = 0;

    while (!ww_json_is(entry, "benchmark", results[index].benchmark) ||
           !json_equal(json_object_get(entry, "axes"), results[index].axes))
        index++;
    return index;
}
