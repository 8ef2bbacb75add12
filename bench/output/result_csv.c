/* One row for each result, with unrounded figures. */
#include <math.h>
#include <stdlib.h>

#include "bench/output/figures.h"
#include "bench/output/report.h"
#include "core/base/alloc.h"
#include "core/base/csv.h"

static void print_header(const ww_strings *axes, ww_buf *out)
{
    static const char *const rest[] = {"policy",
                                       "role",
                                       "status",
                                       "sample_count",
                                       "median_ns",
                                       "mean_ns",
                                       "min_ns",
                                       "stddev_ns",
                                       "noise",
                                       "bytes_per_second",
                                       "items_per_second",
                                       "share_of_ceiling",
                                       "speed_up_over_peer",
                                       "sm_clock_mhz",
                                       "stop_reason",
                                       "policy_params",
                                       "message",
                                       "metrics"};

    ww_buf_puts(out, "commit,device,benchmark,");
    for (size_t i = 0; i < axes->count; i++)
        ww_csv_text(axes->at[i], out);
    for (size_t i = 0; i < WW_COUNT(rest); i++)
        ww_csv_text(rest[i], out);
    ww_csv_end_row(out);
}

static void print_row(const ww_run *run, size_t index, const ww_strings *axes, ww_buf *out)
{
    const ww_result *result = &run->results.at[index];
    ww_figures figures = ww_figures_of(run, index);
    const double numbers[] = {(double)figures.summary.sample_count,
                              figures.summary.median,
                              figures.summary.mean,
                              figures.summary.min,
                              figures.summary.stddev,
                              figures.noise,
                              figures.bytes_per_second,
                              figures.items_per_second,
                              figures.share_of_ceiling,
                              figures.speed_up,
                              result->sm_clock_mhz > 0 ? result->sm_clock_mhz : NAN};
    char *params = ww_json_canonical(result->policy_params);
    char *metrics = ww_json_canonical(result->metrics);

    ww_csv_text(run->commit.sha, out);
    ww_csv_text(run->device.name, out);
    ww_csv_text(result->benchmark, out);
    for (size_t i = 0; i < axes->count; i++)
        ww_csv_text(ww_json_member(result->axes, axes->at[i]), out);
    ww_csv_text(result->policy, out);
    ww_csv_text(ww_role_names[result->role], out);
    ww_csv_text(ww_status_names[result->status], out);
    for (size_t i = 0; i < WW_COUNT(numbers); i++)
        ww_csv_number(numbers[i], out);
    ww_csv_text(result->stop_reason, out);
    ww_csv_text(params, out);
    ww_csv_text(result->message, out);
    ww_csv_text(metrics, out);
    ww_csv_end_row(out);
    free(metrics);
    free(params);
}

void ww_report_csv(const ww_plan *plan, const ww_runs *runs, ww_buf *out)
{
    ww_strings axes = {0};

    (void)plan;
    for (size_t i = 0; i < runs->count; i++)
        ww_collect_axes(&runs->at[i], NULL, &axes);
    print_header(&axes, out);
    for (size_t i = 0; i < runs->count; i++)
        for (size_t j = 0; j < runs->at[i].results.count; j++)
            print_row(&runs->at[i], j, &axes, out);
    ww_strings_free(&axes);
}
