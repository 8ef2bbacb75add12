#include "core/run/metric.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "core/base/alloc.h"
#include "core/base/json.h"
#include "core/base/json_fields.h"

/* Anything else under "metrics" is kept unread, like any key that is not known. */
static bool is_metric(const json_t *entry)
{
    return json_is_number(entry) || json_object_get(entry, "value") ||
           json_object_get(entry, "samples") || json_object_get(entry, "better") ||
           json_object_get(entry, "unit");
}

static const json_t *given(const json_t *entry, const char *key)
{
    const json_t *value = json_object_get(entry, key);

    return json_is_null(value) ? NULL : value;
}

static const json_t *value_of(const json_t *entry)
{
    return json_is_number(entry) ? entry : given(entry, "value");
}

/* A null value, which is also how a NaN reads, means that it was not measured. */
static bool is_measured(const json_t *entry)
{
    return value_of(entry) || json_array_size(given(entry, "samples"));
}

static int read_better(const json_t *entry, const char *unit, ww_err *err)
{
    const json_t *better = given(entry, "better");

    if (!better)
        return (int)ww_unit_better(unit);
    for (int i = 0; i < WW_BETTER_COUNT; i++)
        if (ww_same_text(json_string_value(better), ww_better_names[i]))
            return i;
    ww_field_mismatch("\"lower\", \"higher\" or \"none\"", better, err);
    return ww_field_error_in_key("better", err);
}

static int check_number(const json_t *value, double least, ww_err *err)
{
    if (!value || (json_is_number(value) && json_number_value(value) >= least &&
                   json_number_value(value) <= WW_MAX_VALUE))
        return 0;
    return ww_field_mismatch(least < 0 ? "a number within ±1e100" : "a number from 0 to 1e100",
                             value, err);
}

static int check_samples(const json_t *samples, ww_err *err)
{
    if (samples && !json_is_array(samples))
        return ww_field_mismatch("an array", samples, err);
    for (size_t i = 0; i < json_array_size(samples); i++)
        if (check_number(json_array_get(samples, i), -WW_MAX_VALUE, err))
            return ww_field_error_in_item(i, err);
    return 0;
}

int ww_check_metric(const char *name, const json_t *entry, ww_err *err)
{
    const json_t *unit = given(entry, "unit");

    if (!*name || strlen(name) > WW_MAX_NAME)
        return WW_FAIL(err, ": a name must have from 1 to %d bytes", WW_MAX_NAME);
    if (!strcmp(name, WW_TIME_METRIC))
        return WW_FAIL(err, ": give the time as samples_ns, or the metric another name");
    if (json_is_object(entry) && !json_object_get(entry, "value") &&
        !json_object_get(entry, "samples"))
        return WW_FAIL(err, ": it needs a value or samples");
    if (unit && (!json_is_string(unit) || json_string_length(unit) > WW_MAX_UNIT))
        return WW_FAIL(err, ".unit: it must be a string of at most %d bytes", WW_MAX_UNIT);
    if (check_number(value_of(entry), -WW_MAX_VALUE, err))
        return ww_field_error_in_key("value", err);
    if (check_number(given(entry, "stddev"), 0, err))
        return ww_field_error_in_key("stddev", err);
    if (check_samples(given(entry, "samples"), err))
        return ww_field_error_in_key("samples", err);
    return read_better(entry, "", err) < 0 ? -1 : 0;
}

int ww_check_metrics(const ww_result *result, size_t *count, ww_err *err)
{
    const char *name;
    json_t *entry;

    *count = 0;
    if (json_object_size(result->metrics) > WW_MAX_METRICS)
        return WW_FAIL(err, "metrics: there are more than the limit of %d", WW_MAX_METRICS);
    json_object_foreach (result->metrics, name, entry) {
        if (is_metric(entry) && ww_check_metric(name, entry, err))
            return WW_FAIL(err, "metrics.%.80s%s", name, err->message);
        *count += is_measured(entry);
    }
    return 0;
}

static ww_metric read_metric(const char *name, const json_t *entry)
{
    const json_t *samples = given(entry, "samples"), *stddev = given(entry, "stddev");
    const char *unit = ww_json_member(entry, "unit");
    size_t count = WW_MAX(json_array_size(samples), 1);
    double *values = ww_alloc(count, sizeof *values);
    ww_metric metric = {name, unit ? unit : ""};
    ww_err ignored;

    for (size_t i = 0; i < count; i++)
        values[i] = json_number_value(json_array_size(samples) ? json_array_get(samples, i)
                                                               : value_of(entry));
    metric.better = (ww_better)read_better(entry, metric.unit, &ignored);
    metric.summary = ww_summarize(values, count);
    if (count == 1 && stddev) { /* the value is the mean of samples that were not kept */
        metric.summary.sample_count = 0;
        metric.summary.stddev = json_number_value(stddev);
        metric.summary.min = metric.summary.q1 = metric.summary.q3 = NAN;
    }
    metric.level = ww_level_of((ww_sample_set){values, count}, &metric.summary, metric.better);
    free(values);
    return metric;
}

static ww_metric read_time(const ww_result *result)
{
    ww_metric time = {WW_TIME_METRIC, WW_TIME_UNIT, WW_BETTER_LOWER, ww_result_summary(result)};
    ww_sample_set samples = {result->samples_ns.at, result->samples_ns.count,
                             result->round_sizes.at, result->round_sizes.count};

    time.level = ww_level_of(samples, &time.summary, time.better);
    return time;
}

/* Keeps the order of the others. */
static void put_judged_first(ww_metrics *metrics)
{
    for (size_t i = 0; i < metrics->count; i++) {
        ww_metric metric = metrics->at[i];

        if (metric.better != WW_BETTER_NONE) {
            memmove(metrics->at + 1, metrics->at, i * sizeof metric);
            metrics->at[0] = metric;
            return;
        }
    }
}

ww_metrics ww_result_metrics(const ww_result *result)
{
    ww_metric time = read_time(result);
    ww_metrics metrics = {0};
    const char *name;
    json_t *entry;

    if (result->status != WW_STATUS_OK)
        return metrics;
    if (!isnan(time.summary.mean))
        *WW_PUSH(&metrics) = time;
    json_object_foreach (result->metrics, name, entry)
        if (is_measured(entry))
            *WW_PUSH(&metrics) = read_metric(name, entry);
    put_judged_first(&metrics);
    return metrics;
}

void ww_metric_scale(ww_metric *metric, double factor)
{
    ww_summary *summary = &metric->summary;
    double *values[] = {&summary->mean, &summary->median, &summary->min,       &summary->stddev,
                        &summary->q1,   &summary->q3,     &metric->level.value};

    for (size_t i = 0; i < WW_COUNT(values); i++)
        *values[i] *= factor;
}

json_t *ww_add_metric(json_t **metrics, const char *name, json_t *values, const char *unit,
                      ww_better better)
{
    if (json_is_null(values))
        return NULL;
    json_t *entry = json_pack("{sososs}", json_is_array(values) ? "samples" : "value", values,
                              "unit", ww_json_text(unit), "better", ww_better_names[better]);

    ww_field_keep(metrics, name, entry);
    return json_object_get(*metrics, name);
}

void ww_add_metric_sample(json_t *entry, double value)
{
    if (!json_object_get(entry, "samples")) {
        json_object_set_new(entry, "samples", json_pack("[O]", json_object_get(entry, "value")));
        json_object_del(entry, "value");
        json_object_del(entry, "stddev");
    }
    json_array_append_new(json_object_get(entry, "samples"), ww_json_number(value));
}

double ww_relative_change(double before, double after)
{
    return before < 0 ? 1 - after / before : after / before - 1;
}
