#include "server/formats/results_csv.h"

#include <math.h>
#include <stdlib.h>

#include "core/base/alloc.h"
#include "core/base/csv.h"
#include "core/base/json.h"
#include "core/run/metric.h"

/* Named as in the views `results`, `samples` and `metrics`. */
#define SHARED_COLUMNS                                                                             \
    "run_id,started_at,commit_sha,commit_time,branch,pull_request,dirty,excluded,device,card,"     \
    "benchmark,axes,policy,status,"
#define RESULT_COLUMNS                                                                             \
    "sample_count,median_ns,mean_ns,min_ns,stddev_ns,q1_ns,q3_ns,bytes_per_second,bytes,items,"    \
    "sm_clock_mhz,role,policy_params,code_hash,driver,environment,commit_subject,message,metrics,"
#define SAMPLE_COLUMNS "round,sample,time_ns,"
#define METRIC_COLUMNS "metric,unit,better,value,sample_count,mean,min,stddev,"

void ww_results_csv_header(const ww_results_csv *csv, ww_buf *out)
{
    static const char *const columns[] = {RESULT_COLUMNS, SAMPLE_COLUMNS, METRIC_COLUMNS};

    ww_buf_printf(out, SHARED_COLUMNS "%s", columns[csv->kind]);
    for (size_t i = 0; i < csv->axes.count; i++) {
        char *heading = ww_format("axes.%s", csv->axes.at[i]); /* an axis may be called "device" */

        ww_csv_text(heading, out);
        free(heading);
    }
    ww_csv_end_row(out);
}

static void add_json(const json_t *value, ww_buf *out)
{
    char *text = ww_json_canonical(value);

    ww_csv_text(text, out);
    free(text);
}

static void add_shared(const ww_run *run, bool excluded, const ww_result *result, ww_buf *out)
{
    const char *const cells[] = {
        run->id,
        run->started_at,
        run->commit.sha,
        run->commit.time,
        run->commit.branch,
        run->commit.pull_request,
        run->commit.dirty ? "1" : "0",
        excluded ? "1" : "0",
        run->device.name,
        run->device.uuid,
        result->benchmark,
    };

    for (size_t i = 0; i < WW_COUNT(cells); i++)
        ww_csv_text(cells[i], out);
    add_json(result->axes, out);
    ww_csv_text(result->policy, out);
    ww_csv_text(ww_status_names[result->status], out);
}

static double if_given(double value)
{
    return value > 0 ? value : NAN;
}

static void add_figures(const ww_run *run, const ww_result *result, ww_buf *out)
{
    ww_summary summary = ww_result_summary(result);
    double typical_ns = isnan(summary.median) ? summary.mean : summary.median;
    const double numbers[] = {
        if_given((double)summary.sample_count),
        summary.median,
        summary.mean,
        summary.min,
        summary.stddev,
        summary.q1,
        summary.q3,
        if_given((double)result->bytes) * 1e9 / typical_ns,
        if_given((double)result->bytes),
        if_given((double)result->items),
        if_given(result->sm_clock_mhz),
    };

    for (size_t i = 0; i < WW_COUNT(numbers); i++)
        ww_csv_number(numbers[i], out);
    ww_csv_text(ww_role_names[result->role], out);
    add_json(result->policy_params, out);
    ww_csv_text(result->code_hash, out);
    ww_csv_text(run->device.driver, out);
    add_json(run->environment, out);
    ww_csv_text(run->commit.subject, out);
    ww_csv_text(result->message, out);
    add_json(result->metrics, out);
}

/* `before` and `after` are the cells that all its samples share. */
static void add_samples(const ww_result *result, const ww_buf *before, const ww_buf *after,
                        ww_buf *out)
{
    size_t round = 0, in_round = 0;

    for (size_t i = 0; i < result->samples_ns.count; i++, in_round++) {
        if (round < result->round_sizes.count && in_round == result->round_sizes.at[round]) {
            round++;
            in_round = 0;
        }
        ww_buf_printf(out, "%s%zu,%zu,", ww_buf_text(before), round, in_round);
        ww_csv_number(result->samples_ns.at[i], out);
        ww_buf_puts(out, ww_buf_text(after));
        ww_csv_end_row(out);
    }
}

static void add_metrics(const ww_result *result, const ww_buf *before, const ww_buf *after,
                        ww_buf *out)
{
    ww_metrics metrics = ww_result_metrics(result);

    for (const ww_metric *metric = metrics.at; metric < metrics.at + metrics.count; metric++) {
        const ww_summary *summary = &metric->summary;
        const double numbers[] = {isnan(summary->median) ? summary->mean : summary->median,
                                  if_given((double)summary->sample_count), summary->mean,
                                  summary->min, summary->stddev};

        ww_buf_puts(out, ww_buf_text(before));
        ww_csv_text(metric->name, out);
        ww_csv_text(metric->unit, out);
        ww_csv_text(ww_better_names[metric->better], out);
        for (size_t i = 0; i < WW_COUNT(numbers); i++)
            ww_csv_number(numbers[i], out);
        ww_buf_puts(out, ww_buf_text(after));
        ww_csv_end_row(out);
    }
    free(metrics.at);
}

void ww_results_csv_rows(const ww_results_csv *csv, const ww_run *run, bool excluded,
                         const ww_result *result, ww_buf *out)
{
    ww_buf before = {0}, after = {0};

    add_shared(run, excluded, result, &before);
    for (size_t i = 0; i < csv->axes.count; i++)
        ww_csv_text(ww_json_member(result->axes, csv->axes.at[i]), &after);
    if (csv->kind == WW_CSV_OF_SAMPLES) {
        add_samples(result, &before, &after, out);
    } else if (csv->kind == WW_CSV_OF_METRICS) {
        add_metrics(result, &before, &after, out);
    } else {
        ww_buf_puts(out, ww_buf_text(&before));
        add_figures(run, result, out);
        ww_buf_puts(out, ww_buf_text(&after));
        ww_csv_end_row(out);
    }
    ww_buf_free(&before);
    ww_buf_free(&after);
}
