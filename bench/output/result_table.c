/* The table of results, as text or as Markdown. */
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "bench/common/tables.h"
#include "bench/output/figures.h"
#include "bench/output/report.h"
#include "core/base/alloc.h"
#include "core/base/markdown.h"
#include "core/base/table.h"
#include "core/base/utf8.h"
#include "core/run/metric.h"

enum {
    MAX_NOTE_BYTES = 120
};

static void add_columns(ww_table *table, const ww_strings *axes, const ww_strings *metrics,
                        const char *peer, bool has_bytes)
{
    char *speed_up = ww_format("vs %s", peer);
    const char *const figures[] = {
        "time", "noise", "samples", has_bytes ? "GB/s" : "M items/s", "of ceiling", speed_up};

    for (size_t i = 0; i < axes->count; i++)
        ww_table_column(table, axes->at[i], WW_ALIGN_LEFT);
    ww_table_column(table, "policy", WW_ALIGN_LEFT);
    for (size_t i = 0; i < WW_COUNT(figures); i++)
        ww_table_column(table, figures[i], WW_ALIGN_RIGHT);
    for (size_t i = 0; i < metrics->count; i++)
        ww_table_column(table, metrics->at[i], WW_ALIGN_RIGHT);
    ww_table_column(table, "note", WW_ALIGN_LEFT);
    free(speed_up);
}

static void add_number(ww_table *table, double value, int decimals, const char *unit)
{
    if (isfinite(value))
        ww_table_cell(table, "%.*f%s", decimals, value, unit);
    else
        ww_table_cell(table, "%s", "");
}

static void add_note(ww_table *table, const ww_result *result, const ww_figures *figures)
{
    const char *algorithm = ww_json_member(result->policy_params, "algorithm");
    bool tells_more = algorithm && !ww_starts_with(result->policy, algorithm);
    const char *const remarks[] = {
        tells_more ? algorithm : NULL,
        figures->is_fastest ? "fastest" : NULL,
        ww_same_text(result->stop_reason, "timeout") ? "time limit" : NULL,
        result->message,
    };
    ww_buf note = {0};

    for (size_t i = 0; i < WW_COUNT(remarks); i++)
        if (remarks[i])
            ww_buf_printf(&note, "%s%s", note.size ? ", " : "", remarks[i]);
    ww_buf_shorten(&note, MAX_NOTE_BYTES);
    ww_table_cell(table, "%s", ww_buf_text(&note));
    ww_buf_free(&note);
}

static void add_axes(ww_table *table, const ww_benchmark *benchmark, const ww_strings *axes,
                     const ww_result *result)
{
    for (size_t i = 0; i < axes->count; i++) {
        const char *value = ww_json_member(result->axes, axes->at[i]);
        ww_buf shown = {0};

        ww_axis_show(benchmark, axes->at[i], value ? value : "", &shown);
        ww_table_cell(table, "%s", shown.data);
        ww_buf_free(&shown);
    }
}

static void add_metrics(ww_table *table, const ww_strings *names, const ww_result *result)
{
    ww_metrics metrics = ww_result_metrics(result);

    for (size_t n = 0; n < names->count; n++) {
        ww_buf shown = {0};

        for (const ww_metric *metric = metrics.at; metric < metrics.at + metrics.count; metric++)
            if (!strcmp(metric->name, names->at[n]))
                ww_buf_quantity(&shown, metric->summary.median, metric->unit);
        ww_table_cell(table, "%s", ww_buf_text(&shown));
        ww_buf_free(&shown);
    }
    free(metrics.at);
}

static void add_figures(ww_table *table, const ww_run *run, size_t index, const ww_strings *metrics,
                        bool has_bytes)
{
    const ww_result *result = &run->results.at[index];
    ww_figures figures = ww_figures_of(run, index);
    bool ok = result->status == WW_STATUS_OK;

    ww_table_cell(table, "%s", result->policy);
    if (ok)
        ww_table_duration(table, figures.summary.median);
    else
        ww_table_cell(table, "%s", ww_status_names[result->status]);
    add_number(table, 100 * figures.noise, 1, "%");
    add_number(table, ok ? (double)figures.summary.sample_count : NAN, 0, "");
    add_number(table, has_bytes ? figures.bytes_per_second / 1e9 : figures.items_per_second / 1e6,
               1, "");
    add_number(table, 100 * figures.share_of_ceiling, 0, "%");
    add_number(table, figures.speed_up, 2, "×");
    add_metrics(table, metrics, result);
    add_note(table, result, &figures);
}

static void fill_table(const ww_benchmark *benchmark, const ww_run *run, ww_table *table)
{
    const char *peer = "", *name;
    bool has_bytes = false;
    ww_strings axes = {0}, metrics = {0};
    json_t *metric;

    for (size_t i = 0; i < run->results.count; i++) {
        const ww_result *result = &run->results.at[i];

        if (strcmp(result->benchmark, benchmark->name))
            continue;
        has_bytes |= result->bytes > 0;
        json_object_foreach (result->metrics, name, metric)
            ww_strings_add_once(&metrics, name);
        if (!*peer && result->role == WW_ROLE_PEER)
            peer = result->policy;
    }
    ww_collect_axes(run, benchmark->name, &axes);
    add_columns(table, &axes, &metrics, peer, has_bytes);
    for (size_t i = 0; i < run->results.count; i++) {
        if (!strcmp(run->results.at[i].benchmark, benchmark->name)) {
            add_axes(table, benchmark, &axes, &run->results.at[i]);
            add_figures(table, run, i, &metrics, has_bytes);
        }
    }
    ww_strings_free(&axes);
    ww_strings_free(&metrics);
}

static void print_table(const ww_benchmark *benchmark, const ww_run *run, bool markdown,
                        ww_buf *out)
{
    char *heading = ww_format("%s on %s", benchmark->name, run->device.name);
    char *printable = ww_utf8_printable(heading);
    ww_table table = {0};

    fill_table(benchmark, run, &table);
    if (table.cells.count > table.columns.count && markdown) {
        ww_buf_puts(out, out->size ? "\n## " : "## ");
        ww_markdown_text(printable, out);
        ww_buf_puts(out, "\n\n");
        ww_table_print_markdown(&table, out);
    } else if (table.cells.count > table.columns.count) {
        ww_buf_printf(out, "%s%s\n\n", out->size ? "\n" : "", printable);
        ww_table_print(&table, out);
    }
    ww_table_free(&table);
    free(printable);
    free(heading);
}

static void print_tables(const ww_plan *plan, const ww_runs *runs, bool markdown, ww_buf *out)
{
    for (size_t i = 0; i < runs->count; i++)
        for (size_t j = 0; j < plan->benchmark_count; j++)
            print_table(&plan->benchmarks[j], &runs->at[i], markdown, out);
}

void ww_report_text(const ww_plan *plan, const ww_runs *runs, ww_buf *out)
{
    print_tables(plan, runs, false, out);
}

void ww_report_markdown(const ww_plan *plan, const ww_runs *runs, ww_buf *out)
{
    print_tables(plan, runs, true, out);
}
