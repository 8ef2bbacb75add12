#include "server/formats/collect.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/utf8.h"
#include "core/run/hash.h"
#include "server/formats/convert.h"

static ww_run *current_run(const ww_result_file *file)
{
    return &file->runs.at[file->cursor.run];
}

static ww_result *current_result(const ww_result_file *file)
{
    return &current_run(file)->results.at[file->cursor.result];
}

void ww_collect_fact(ww_result_file *file, const char *text)
{
    ww_hash_add_text(&file->run_fingerprints.at[file->cursor.run], text ? text : "");
}

/* Looks up the index of a run or a result. A new key gets the index `next`. Frees the key. */
static size_t place_of(ww_result_file *file, char *key, size_t next)
{
    if (!file->cursor.index)
        file->cursor.index = json_object();
    if (!json_object_get(file->cursor.index, key))
        json_object_set_new_nocheck(file->cursor.index, key, json_integer((json_int_t)next));
    size_t place = (size_t)ww_json_int(file->cursor.index, key);
    free(key);
    return place;
}

static const char *unless_empty(const char *text)
{
    return text && *text ? text : NULL;
}

ww_run *ww_collect_run(ww_result_file *file, const char *commit, const char *device,
                       const char *key)
{
    file->cursor.run = place_of(
        file,
        ww_format("run\n%s\n%s\n%s", commit ? commit : "", device ? device : "", key ? key : ""),
        file->runs.count);
    if (file->cursor.run == file->runs.count) {
        WW_PUSH(&file->runs)->commit.sha = ww_strdup(unless_empty(commit));
        *WW_PUSH(&file->run_fingerprints) = (ww_hash){0};
        ww_run_name_device(current_run(file), unless_empty(device));
        ww_collect_fact(file, key);
    }
    return current_run(file);
}

ww_result *ww_collect_result(ww_result_file *file, const char *benchmark, json_t *axes,
                             const char *policy)
{
    ww_result result = ww_result_named(benchmark);
    ww_run *run = current_run(file);
    char series[WW_HASH_TEXT_SIZE];

    json_object_update_new(result.axes, axes);
    if (unless_empty(policy))
        ww_set_text(&result.policy, policy);
    ww_series_hash(&result, series);
    ww_collect_fact(file, series);
    file->cursor.result =
        place_of(file, ww_format("%zu %s", file->cursor.run, series), run->results.count);
    if (file->cursor.result == run->results.count)
        *WW_PUSH(&run->results) = result;
    else
        ww_result_free(&result);
    return current_result(file);
}

/* A longer duration can be better, as an uptime is, but then it is not the result's time. */
static const char *name_after_unit(const char *unit, ww_better better)
{
    static const char *const kinds[][2] = {{"B", "memory"},
                                           {"B/s", "bandwidth"},
                                           {"FLOP/s", "flops"},
                                           {"J", "energy"},
                                           {"W", "power"}};
    double factor;

    if (ww_unit_ns(unit) > 0)
        return better == WW_BETTER_LOWER ? WW_TIME_METRIC : "value";
    for (size_t i = 0; i < WW_COUNT(kinds); i++)
        if (ww_unit_factor(unit, kinds[i][0], &factor))
            return kinds[i][1];
    return ww_unit_better(unit) == WW_BETTER_HIGHER ? "throughput" : "value";
}

/* By a power of ten it moves the decimal point, so that the file's digits stay. */
static double scaled(double value, double factor)
{
    int places = (int)lround(log10(factor));

    return fabs(factor / pow(10, places) - 1) < 1e-12 ? ww_shift_decimal(value, places)
                                                      : value * factor;
}

static int add_time(ww_result *result, const ww_collected *time, ww_err *err)
{
    double factor = ww_unit_ns(time->unit);

    if (factor == 0)
        return WW_FAIL(err, "'%.80s' is no unit of time", time->unit);
    if (time->better == WW_BETTER_HIGHER)
        return WW_FAIL(err, "a time is better when it is lower; give this metric another name");
    if (time->value < 0)
        return WW_FAIL(err, "a time cannot be %g", time->value);
    if (scaled(time->value, factor) >= WW_MIN_TIME_NS)
        *WW_PUSH(&result->samples_ns) = scaled(time->value, factor);
    if (time->stddev > 0)
        result->summary.stddev = scaled(time->stddev, factor);
    return 0;
}

static int add_sample(json_t *entry, const ww_collected *more, ww_err *err)
{
    double factor;

    if (!ww_unit_factor(more->unit, ww_json_member(entry, "unit"), &factor))
        return WW_FAIL(err, "'%.80s' is in '%.80s' here, but was in '%.80s' before", more->metric,
                       more->unit, ww_json_member(entry, "unit"));
    ww_add_metric_sample(entry, scaled(more->value, factor));
    return 0;
}

static int add_metric(ww_result *result, const ww_collected *value, ww_err *err)
{
    json_t *entry = json_object_get(result->metrics, value->metric);

    if (entry)
        return add_sample(entry, value, err);
    entry = ww_add_metric(&result->metrics, value->metric, ww_json_number(value->value),
                          value->unit, value->better);
    if (value->stddev > 0)
        json_object_set_new(entry, "stddev", ww_json_number(value->stddev));
    return 0;
}

int ww_collect_value(ww_result_file *file, ww_collected value, ww_err *err)
{
    char *fact = ww_format("%s %s %.17g", value.metric ? value.metric : "",
                           value.unit ? value.unit : "", value.value);

    ww_collect_fact(file, fact);
    free(fact);
    if (!value.unit && !file->hints.unit)
        return WW_FAIL(err, "the file does not give the unit of its values; add it with --unit, "
                            "such as --unit ms, --unit GB/s or --unit TFLOPS");
    if (!value.unit) {
        value.unit = file->hints.unit;
        ww_note_source(current_run(file), "unit", ww_json_text(value.unit));
    }
    if (value.better == WW_BETTER_BY_UNIT)
        value.better = ww_unit_better(value.unit);
    if (!unless_empty(value.metric))
        value.metric = name_after_unit(value.unit, value.better);
    if (!isfinite(value.value))
        return 0;
    if (!strcmp(value.metric, WW_TIME_METRIC))
        return add_time(current_result(file), &value, err);
    return add_metric(current_result(file), &value, err);
}

char *ww_name_benchmark(ww_result_file *file, const char *fallback)
{
    const char *base = ww_program_file_name(file->path), *dot = strrchr(base, '.');
    bool is_stream = !strcmp(file->path, "-") || ww_starts_with(file->path, "/dev/");

    if (file->hints.name)
        return ww_utf8_repair(file->hints.name);
    char *stem = ww_strndup(base, dot && dot > base ? (size_t)(dot - base) : strlen(base));
    char *name = ww_utf8_repair(file->hints.ignore_path || is_stream ? fallback : stem);

    *WW_PUSH(&file->remarks) =
        ww_format("no --name was given, so calling the benchmark '%s'", name);
    free(stem);
    return name;
}

static void finish_result(ww_result *result)
{
    if (result->samples_ns.count == 1 && !isnan(result->summary.stddev)) {
        result->summary.mean = result->samples_ns.at[0];
        result->samples_ns.count = 0;
    }
    if (result->status == WW_STATUS_OK && !result->samples_ns.count &&
        isnan(result->summary.mean) && !result->metrics)
        ww_result_untimed(result, WW_STATUS_SKIPPED, "the file gives no finite value");
}

void ww_collect_finish(ww_result_file *file)
{
    for (size_t r = 0; r < file->run_fingerprints.count; r++)
        for (size_t i = 0; i < file->runs.at[r].results.count; i++)
            finish_result(&file->runs.at[r].results.at[i]);
}
