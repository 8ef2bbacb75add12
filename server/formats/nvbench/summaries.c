#include "server/formats/nvbench/summaries.h"

#include <math.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "server/formats/convert.h"
#include "server/formats/nvbench/layout.h"

typedef enum {
    MEAN,
    MEDIAN,
    MIN,
    Q1,
    Q3,
    DEVIATION,
    NOISE,
    SAMPLE_COUNT,
    ITEM_RATE,
    BYTE_RATE,
    CLOCK_HZ,
    HOST_MEAN,
    BATCH_MEAN,
    BATCH_COUNT,
    ITEMS,
    BYTES,
    FIGURE_COUNT
} figure;

/* The tag, the tag of a benchmark without a GPU, and the phrase from before there were tags. One
 * that ends in '/' or ' ' begins any number of names, whose values add up. */
static const char *const spellings[FIGURE_COUNT][4] = {
    [MEAN] = {"nv/cold/time/gpu/mean", "nv/cpu_only/time/cpu/mean", "Average GPU Time (Cold)"},
    [MEDIAN] = {"nv/cold/time/gpu/median", "nv/cpu_only/time/cpu/median"},
    [MIN] = {"nv/cold/time/gpu/min", "nv/cpu_only/time/cpu/min"},
    [Q1] = {"nv/cold/time/gpu/q1", "nv/cpu_only/time/cpu/q1"},
    [Q3] = {"nv/cold/time/gpu/q3", "nv/cpu_only/time/cpu/q3"},
    [DEVIATION] = {"nv/cold/time/gpu/stdev/absolute", "nv/cpu_only/time/cpu/stdev/absolute"},
    [NOISE] = {"nv/cold/time/gpu/stdev/relative", "nv/cpu_only/time/cpu/stdev/relative",
               "GPU Relative Standard Deviation (Cold)"},
    [SAMPLE_COUNT] = {"nv/cold/sample_size", "nv/cpu_only/sample_size", "Number of Samples (Cold)"},
    [ITEM_RATE] = {"nv/cold/bw/item_rate", "nv/cpu_only/bw/item_rate", "Element Throughput"},
    [BYTE_RATE] = {"nv/cold/bw/global/bytes_per_second", "nv/cpu_only/bw/global/bytes_per_second",
                   "Average Global Memory Throughput"},
    [CLOCK_HZ] = {"nv/cold/sm_clock_rate/mean"},
    [HOST_MEAN] = {"nv/cold/time/cpu/mean", "Average CPU Time (Cold)"},
    [BATCH_MEAN] = {"nv/batch/time/gpu/mean", "Average GPU Time (Batch)"},
    [BATCH_COUNT] = {"nv/batch/sample_size", "Number of Samples (Batch)"},
    [ITEMS] = {"nv/element_count/", "Element count: "},
    [BYTES] = {"nv/gmem/reads/", "nv/gmem/writes/", "Input Buffer Size: ", "Output Buffer Size: "},
};

typedef struct {
    double figures[FIGURE_COUNT]; /* NAN where the state has none */
    bool noise_in_percent;
    ww_nvbench_timing *timing;
    ww_result *result;
} reading;

static bool is_prefix(const char *spelling)
{
    return ww_ends_with(spelling, "/") || ww_ends_with(spelling, " ");
}

/* FIGURE_COUNT for a summary that is of no use here. */
static figure figure_named(const char *name)
{
    for (figure which = 0; which < FIGURE_COUNT; which++) {
        for (size_t i = 0; i < WW_COUNT(*spellings) && spellings[which][i]; i++) {
            const char *spelling = spellings[which][i];

            if (ww_starts_with(name, spelling) && (!name[strlen(spelling)] || is_prefix(spelling)))
                return which;
        }
    }
    return FIGURE_COUNT;
}

/* The summaries that a benchmark adds itself, and those from CUPTI. */
static void take_counter(const char *name, const json_t *summary, ww_result *result)
{
    static const char *const units[][2] = {{"duration", "s"},
                                           {"bytes", "B"},
                                           {"byte_rate", "B/s"},
                                           {"item_rate", "1/s"},
                                           {"frequency", "Hz"}};
    const char *unit = "";
    ww_err ignored;
    double value;

    if (!json_object_get(summary, "tag") ||
        (ww_starts_with(name, "nv/") && !ww_starts_with(name, "nv/cupti/")) ||
        ww_read_figure(ww_nvbench_datum(summary, "value"), &value, &ignored))
        return;
    for (size_t i = 0; i < WW_COUNT(units); i++)
        if (ww_json_is(summary, "hint", units[i][0]))
            unit = units[i][1];
    ww_add_counter(result, name, ww_json_number(value), unit);
}

static int read_summary(const char *name, const json_t *summary, void *context, ww_err *err)
{
    reading *read = context;
    figure which = figure_named(name);
    double value;

    if (ww_starts_with(name, "nv/json/bin:") && ww_ends_with(name, "/sample_times"))
        read->timing->sidecar = summary;
    if (which == FIGURE_COUNT) {
        take_counter(name, summary, read->result);
        return 0;
    }
    if (ww_read_figure(ww_nvbench_datum(summary, "value"), &value, err))
        return WW_FAIL(err, " (%.80s)%s", name, err->message);
    read->timing->on_host |= ww_starts_with(name, "nv/cpu_only/");
    if ((which == ITEMS || which == BYTES) && !isnan(read->figures[which]))
        value += read->figures[which];
    read->figures[which] = value;
    return 0;
}

static double ns_of(const reading *read, figure which)
{
    return read->figures[which] > 0 ? ww_shift_decimal(read->figures[which], 9) : NAN;
}

/* The rate covers all items or bytes, while the named summaries cover only those for which the
 * author asked for a column. */
static int64_t amount(const reading *read, figure rate, figure named)
{
    int64_t count = ww_count_near(read->figures[rate] * read->figures[MEAN]);

    return count ? count : ww_count_near(read->figures[named]);
}

static void take_cold(const reading *read, ww_result *result)
{
    const double *figures = read->figures;
    double noise = figures[NOISE] / (read->noise_in_percent ? 100 : 1);
    double deviation_ns = isnan(figures[DEVIATION]) ? noise * ns_of(read, MEAN)
                                                    : ww_shift_decimal(figures[DEVIATION], 9);

    result->summary = (ww_summary){
        (size_t)ww_count_near(figures[SAMPLE_COUNT]),
        ns_of(read, MEAN),
        ns_of(read, MEDIAN),
        ns_of(read, MIN),
        deviation_ns,
        ns_of(read, Q1),
        ns_of(read, Q3),
    };
    result->sm_clock_mhz = figures[CLOCK_HZ] > 0 ? ww_shift_decimal(figures[CLOCK_HZ], -6) : 0;
    ww_note_figure(result, "cpu_time_ns", ns_of(read, HOST_MEAN));
    ww_note_figure(result, "batch_time_ns", ns_of(read, BATCH_MEAN));
}

/* A batch runs with a warm cache, so its times are a series of their own. */
static void take_batch(const reading *read, ww_result *result)
{
    result->summary.sample_count = (size_t)ww_count_near(read->figures[BATCH_COUNT]);
    result->summary.mean = ns_of(read, BATCH_MEAN);
    if (!json_object_get(result->axes, "Cache"))
        json_object_set_new(result->axes, "Cache", json_string("hot"));
}

/* The first files, whose states have a description, gave ratios in percent. Nothing says so but
 * their limit on the noise, which by default is 0.5 and not 0.005. */
static bool counts_in_percent(const json_t *state)
{
    return json_object_get(state, "description") && ww_member_figure(state, "max_noise") >= 0.1;
}

int ww_nvbench_read_summaries(const json_t *state, ww_result *result, ww_nvbench_timing *timing,
                              ww_err *err)
{
    reading read = {
        .noise_in_percent = counts_in_percent(state), .timing = timing, .result = result};
    const double *figures = read.figures;

    for (figure which = 0; which < FIGURE_COUNT; which++)
        read.figures[which] = NAN;
    if (ww_nvbench_each(state, "summaries", read_summary, &read, err))
        return -1;
    result->items = amount(&read, ITEM_RATE, ITEMS);
    result->bytes = amount(&read, BYTE_RATE, BYTES);
    if (figures[MEAN] > 0)
        take_cold(&read, result);
    else if (figures[SAMPLE_COUNT] == 0)
        ww_result_untimed(result, WW_STATUS_SKIPPED,
                          "nvbench kept no sample, as when the GPU is throttled throughout");
    else if (isnan(figures[SAMPLE_COUNT]) && figures[BATCH_MEAN] > 0)
        take_batch(&read, result);
    else
        ww_result_untimed(result, WW_STATUS_SKIPPED, "the file gives no positive, finite time");
    return 0;
}
