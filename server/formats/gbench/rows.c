#include "server/formats/gbench/rows.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"
#include "server/formats/convert.h"

static const struct {
    const char *name;
    int places; /* of the decimal point, from there to nanoseconds */
} units[] = {{"ns", 0}, {"us", 3}, {"ms", 6}, {"s", 9}};

/* Every other number in a row is a counter. */
static const char *const own_keys[] = {
    "iterations",  "real_time",        "cpu_time",     "threads",
    "repetitions", "repetition_index", "family_index", "per_family_instance_index",
};

typedef struct {
    double real_ns, cpu_ns;
} row_times;

static int read_time(const json_t *row, const char *key, int places, double *ns, ww_err *err)
{
    if (ww_read_figure(json_object_get(row, key), ns, err))
        return ww_field_error_in_key(key, err);
    *ns = ww_shift_decimal(*ns, places);
    return 0;
}

static int read_times(const json_t *row, row_times *times, ww_err *err)
{
    const json_t *unit = json_object_get(row, "time_unit");
    size_t which = 0;

    *times = (row_times){NAN, NAN};
    if (!json_object_get(row, "real_time"))
        return WW_FAIL(err, ".real_time: it is missing");
    while (unit && !ww_same_text(json_string_value(unit), units[which].name)) {
        if (++which == WW_COUNT(units)) {
            ww_field_mismatch("\"ns\", \"us\", \"ms\" or \"s\"", unit, err);
            return ww_field_error_in_key("time_unit", err);
        }
    }
    if (read_time(row, "real_time", units[which].places, &times->real_ns, err))
        return -1;
    return read_time(row, "cpu_time", units[which].places, &times->cpu_ns, err);
}

/* The first row in which `flag` is true, or NULL. The time fields of such a row mean nothing. */
static const json_t *find_flagged(const ww_gbench_rows *rows, const char *flag)
{
    for (size_t i = 0; i < rows->count; i++)
        if (ww_json_flag(rows->at[i].json, flag))
            return rows->at[i].json;
    return NULL;
}

static void take_aggregate(const ww_gbench_row *row, double ns, ww_summary *summary)
{
    double *figure = ww_same_text(row->aggregate, "mean")     ? &summary->mean
                     : ww_same_text(row->aggregate, "median") ? &summary->median
                     : ww_same_text(row->aggregate, "min")    ? &summary->min
                                                              : NULL;

    if (ww_json_is(row->json, "aggregate_unit", "percentage"))
        return;
    if (figure && ns >= WW_MIN_TIME_NS)
        *figure = ns;
    if (ww_same_text(row->aggregate, "stddev") && ns >= 0)
        summary->stddev = ns;
    if (json_object_get(row->json, "run_type")) /* older aggregates count something else */
        summary->sample_count = (size_t)ww_count_near(ww_member_figure(row->json, "iterations"));
}

static int take_times(const ww_gbench_rows *rows, ww_result *result, ww_err *err)
{
    ww_summary summary = ww_summarize(NULL, 0);
    bool too_short = false;

    for (const ww_gbench_row *row = rows->at; row < rows->at + rows->count; row++) {
        row_times times;

        if (read_times(row->json, &times, err))
            return ww_field_error_in_item(row->index, err);
        too_short |= times.real_ns > 0 && times.real_ns < WW_MIN_TIME_NS;
        if (row->aggregate)
            take_aggregate(row, times.real_ns, &summary);
        else if (times.real_ns >= WW_MIN_TIME_NS)
            *WW_PUSH(&result->samples_ns) = times.real_ns;
    }
    if (result->samples_ns.count)
        return 0;
    if (isnan(summary.mean) && isnan(summary.median)) {
        ww_result_untimed(
            result, WW_STATUS_SKIPPED,
            too_short ? "its time is under a femtosecond; the loop was probably optimised away"
                      : "the file gives no positive, finite time");
        return 0;
    }
    if (isnan(summary.mean)) {
        summary.mean = summary.median;
        result->message = ww_strdup("the file has no mean, so the median stands in for it");
    }
    result->summary = summary;
    return 0;
}

/* The row that represents the result: the median, or the mean, or the first repetition. */
static const json_t *typical_row(const ww_gbench_rows *rows)
{
    static const char *const preferred[] = {"median", "mean", NULL};

    for (size_t choice = 0; choice < WW_COUNT(preferred); choice++)
        for (size_t i = 0; i < rows->count; i++)
            if (ww_same_text(rows->at[i].aggregate, preferred[choice]))
                return rows->at[i].json;
    return NULL;
}

/* The counter in each repetition, or where there are only aggregates, in the typical one. */
static json_t *counter_values(const ww_gbench_rows *rows, const char *key, json_t *typical)
{
    json_t *samples = json_array();

    for (size_t i = 0; i < rows->count; i++)
        if (!rows->at[i].aggregate && json_is_number(json_object_get(rows->at[i].json, key)))
            json_array_append(samples, json_object_get(rows->at[i].json, key));
    if (json_array_size(samples) > 1)
        return samples;
    json_decref(samples);
    return json_incref(typical);
}

/* The two rates are no metrics where they have become the result's bytes and items. */
static void add_metrics(const ww_gbench_rows *rows, ww_result *result)
{
    const char *key;
    json_t *value;

    json_object_foreach (json_object_get(result->extra, "counters"), key, value) {
        bool of_bytes = !strcmp(key, "bytes_per_second");
        bool of_items = !strcmp(key, "items_per_second");

        if (!(of_bytes && result->bytes) && !(of_items && result->items))
            ww_add_counter(result, key, counter_values(rows, key, value),
                           of_bytes   ? "B/s"
                           : of_items ? "1/s"
                                      : "");
    }
}

static void keep_counters(const json_t *row, ww_result *result)
{
    json_t *counters = json_copy((json_t *)row), *value;
    const char *key;

    for (size_t i = 0; i < WW_COUNT(own_keys); i++)
        json_object_del(counters, own_keys[i]);
    json_object_foreach ((json_t *)row, key, value)
        if (!json_is_number(value))
            json_object_del(counters, key);
    if (json_object_size(counters))
        ww_field_keep(&result->extra, "counters", json_incref(counters));
    json_decref(counters);
    if (ww_json_member(row, "label"))
        ww_field_keep(&result->extra, "label", json_string(ww_json_member(row, "label")));
}

/* Rates are per second of CPU time unless the name asks for another clock. With several threads
 * they mean different things in different versions, and stay mere counters. */
static void take_amounts(const json_t *row, const row_times *times, ww_result *result)
{
    const char *name = ww_json_member(row, "name");
    const char *threads = ww_json_member(result->axes, "threads");
    bool by_real_time = strstr(name, "/real_time") || strstr(name, "/manual_time");
    double seconds = (by_real_time ? times->real_ns : times->cpu_ns) / 1e9;

    if (threads && strcmp(threads, "1"))
        return;
    result->bytes = ww_count_near(ww_member_figure(row, "bytes_per_second") * seconds);
    result->items = ww_count_near(ww_member_figure(row, "items_per_second") * seconds);
}

static int fold_timed_rows(const ww_gbench_rows *rows, ww_result *result, ww_err *err)
{
    const json_t *typical = typical_row(rows);
    const json_t *sized = rows->at[0].aggregate ? typical : rows->at[0].json;
    row_times times;

    if (take_times(rows, result, err))
        return -1;
    if (result->status != WW_STATUS_OK)
        return 0;
    keep_counters(typical, result);
    if (!read_times(typical, &times, err))
        ww_note_figure(result, "cpu_time_ns", times.cpu_ns);
    if (!read_times(sized, &times, err)) /* a repetition's rate times its time is exact */
        take_amounts(sized, &times, result);
    add_metrics(rows, result);
    return 0;
}

/* One failed repetition fails the result, but a skipped one only drops out. */
int ww_gbench_fold_rows(const ww_gbench_rows *rows, ww_result *result, ww_err *err)
{
    const json_t *failed = find_flagged(rows, "error_occurred");
    ww_gbench_rows timed = {0};
    int rc = 0;

    for (size_t i = 0; i < rows->count; i++)
        if (!ww_json_flag(rows->at[i].json, "skipped"))
            *WW_PUSH(&timed) = rows->at[i];
    if (failed)
        ww_result_failed(result, ww_json_member(failed, "error_message"));
    else if (!timed.count)
        ww_result_untimed(result, WW_STATUS_SKIPPED,
                          ww_json_member(rows->at[0].json, "skip_message"));
    else
        rc = fold_timed_rows(&timed, result, err);
    if (!result->message && timed.count < rows->count)
        result->message = ww_format("%zu of its repetitions skipped", rows->count - timed.count);
    free(timed.at);
    return rc;
}
